"""A visitor without a browser: it speaks Streamlit's protocol, so that thirty fit beside the server."""

import json
import re
import zlib
from typing import Any, Self

import requests
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

TIMEOUT = 120


class Visitor:
    def __init__(self, url: str, page: str = "", query: str = "") -> None:
        self.url, self.page, self.query = url, page, query
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.get(f"{url}/_stcore/health", timeout=TIMEOUT)
        self.widget_ids: dict[str, str] = {}
        self.received: list[ForwardMsg] = []
        """The messages of the latest run."""
        self.session_id = ""
        self._connecting = connect(
            url.replace("http", "ws", 1) + "/_stcore/stream", max_size=None, proxy=None, compression=None
        )

    def __enter__(self) -> Self:
        self.socket = self._connecting.__enter__()
        return self

    def __exit__(self, *error: Any) -> None:
        self._connecting.__exit__(*error)
        self.http.close()

    def ask(self, *changes: WidgetState) -> None:
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.query
        message.rerun_script.widget_states.widgets.extend(changes)
        if any(change.HasField("json_trigger_value") for change in changes):
            # A component's report counts only beside its state, as a browser sends it.
            message.rerun_script.widget_states.widgets.add(id=self.widget_ids["player"], json_value="{}")
        self.received = []
        self.socket.send(message.SerializeToString())

    def receive(self) -> ForwardMsg:
        message = ForwardMsg.FromString(self.socket.recv(TIMEOUT, decode=False))
        self.received.append(message)
        element = message.delta.new_element
        if (kind := element.WhichOneof("type")) and (widget_id := getattr(getattr(element, kind), "id", "")):
            field = widget_id.split("-", 2)[-1].partition("--")[0]  # A key is its field and a serial number.
            self.widget_ids["file" if kind == "file_uploader" else field] = widget_id
        if message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        self.session_id = message.new_session.initialize.session_id or self.session_id
        return message

    def run(self, *changes: WidgetState) -> None:
        """Rerun the page, and wait until it is whole."""
        self.ask(*changes)
        while True:
            message = self.receive()
            if (
                message.HasField("script_finished")
                and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            ):
                return

    def slider(self, key: str, value: float) -> WidgetState:
        if key.startswith("lesson_"):  # A lesson's controls report through its component.
            wish = {"values": {key.removeprefix("lesson_"): value}, "afresh": False, "ticket": 0}
            events = json.dumps([{"event": "wish", "value": wish}])
            return WidgetState(
                id=_make_trigger_id(self.widget_ids["player"], "events"), json_trigger_value=events
            )
        return WidgetState(id=self.widget_ids[key], double_array_value={"data": [value]})

    @property
    def secret(self) -> str:
        """With which the latest page's player would ask for frames; empty if it follows no hand."""
        shows = b"".join(zlib.decompress(player.bytes) for player in self.players)
        return found[1].decode() if (found := re.search(rb'"secret":"(.*?)"', shows)) else ""

    def frame(self, secret: str, **sliders: object) -> requests.Response:
        """Ask for the picture of sliders that are held at these values."""
        request = {"secret": secret, "sliders": sliders, "step": None, "mayBeRough": True}
        return self.http.post(f"{self.url}/player/frame", json=request, timeout=TIMEOUT)

    def send_file(self, name: str, content: bytes) -> WidgetState:
        """Send a file to the server. It arrives in the app with the next run that has the result."""
        request = BackMsg(
            file_urls_request={"request_id": "1", "file_names": [name], "session_id": self.session_id}
        )
        self.socket.send(request.SerializeToString())
        while not (message := self.receive()).HasField("file_urls_response"):
            pass
        (urls,) = message.file_urls_response.file_urls
        headers = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        self.http.put(
            self.url + urls.upload_url, files={"file": (name, content)}, headers=headers, timeout=TIMEOUT
        ).raise_for_status()
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        return WidgetState(
            id=self.widget_ids["file"], file_uploader_state_value={"uploaded_file_info": [file]}
        )

    def elements(self, kind: str) -> list[Any]:
        """The elements of one kind that the latest run drew."""
        drawn = (message.delta.new_element for message in self.received)
        return [getattr(element, kind) for element in drawn if element.HasField(kind)]

    @property
    def players(self) -> list[Any]:
        return [each for each in self.elements("bidi_component") if "fuzzyviz_player" in each.component_name]

    @property
    def faults(self) -> list[str]:
        errors = [alert.body for alert in self.elements("alert") if alert.format == alert.ERROR]
        crashes = [exception.message for exception in self.elements("exception")]
        return errors + crashes + ([] if self.players else ["The page has no player."])
