"""Where the player asks for frames. A rerun of the page would take several times as long."""

import json
from typing import Any
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from fuzzyviz.errors import ValidationError
from fuzzyviz.player.packing import pack
from fuzzyviz.ui.hosts import LOOPBACK_NAMES
from fuzzyviz.ui.live.frame import frame
from fuzzyviz.ui.live.turns import TURNS
from fuzzyviz.ui.state.visitor import Visitor

MOST_BYTES = 2_000
# By a secret that only the visitor's own page is told. Weak, so that it keeps no visitor and no upload alive.
VISITORS: WeakValueDictionary[str, Visitor] = WeakValueDictionary()


async def answer(request: Request) -> Response:
    """A frame, or 204. `Pause` is the milliseconds to wait. After `Busy`, the request is worth repeating."""
    if (asked := await _read(request)) is None:
        return Response(status_code=400)
    me = VISITORS.get(asked["secret"])
    if me is None or not me.uploads.is_present or (stage := me.stage) is None:
        return Response(status_code=204)
    if not TURNS.take(asked["secret"]):
        return Response(status_code=204, headers={"Busy": "1"} | _pause(was_served=False))
    # Compressing takes a tenth of a frame's time, and repays that only over a network.
    level = 0 if request.url.hostname in LOOPBACK_NAMES else 1
    try:
        packed = await run_in_threadpool(lambda: pack(frame(stage, asked), level))
    except ValidationError:
        packed = None  # If the hand lets go here, the page says what is wrong.
    finally:
        TURNS.give_back()
    if packed is None:
        return Response(status_code=204, headers=_pause(was_served=True))
    headers = {"Content-Encoding": "deflate", "Cache-Control": "no-store"} | _pause(was_served=True)
    return Response(packed, headers=headers, media_type="application/octet-stream")


async def _read(request: Request) -> Any:
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > MOST_BYTES:
                return None
        asked = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        return None
    return asked if isinstance(asked, dict) and isinstance(asked.get("secret"), str) else None


def _pause(was_served: bool) -> dict[str, str]:
    return {"Pause": f"{1000 * TURNS.pause(was_served):.0f}"}
