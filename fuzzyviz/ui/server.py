"""Serve the app, with the player's files, and keep it from reaching out."""

import socket
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from errno import EADDRINUSE
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route
from threadpoolctl import threadpool_limits

from fuzzyviz import defaults
from fuzzyviz.clustering import compile_kernels
from fuzzyviz.data.limits import BYTES_PER_MB, MAX_FILE_MB
from fuzzyviz.errors import ValidationError
from fuzzyviz.player.files import files_version, player_files
from fuzzyviz.shipped import shipped
from fuzzyviz.ui import internals
from fuzzyviz.ui.hosts import allowed_hosts, refusing_other_hosts
from fuzzyviz.ui.lessons.library import LIBRARY
from fuzzyviz.ui.live import route as live
from fuzzyviz.ui.main import main
from fuzzyviz.ui.pages import PAGES
from fuzzyviz.ui.upload.holding import forgetting_absent_visitors

USUAL_PORTS = range(8501, 8601)
EVERY_INTERFACE = ("0.0.0.0", "::")

# Starlette would spill an upload of more than 1 MB into a temporary file.
MultiPartParser.spool_max_size = 2 * MAX_FILE_MB * BYTES_PER_MB
internals.stop_address_lookups()
internals.send_without_delay()


def app_arguments(base_path: str, open_browser: bool = False) -> dict[str, Any]:
    """What `st.App` needs besides the script."""
    base = f"/{base_path.strip('/')}".rstrip("/")
    routes = [
        # The address changes with the files' content, so a browser may keep them for good.
        Route(f"{base}/player/{files_version()}/{{name}}", _player_file),
        Route(f"{base}/player/frame", live.answer, methods=["POST"]),
        *(Route(f"{base}/{page.path}", _inner_page) for page in PAGES),
    ]
    return {
        "routes": routes,
        "middleware": [Middleware(refusing_other_hosts)],
        "lifespan": partial(_lifespan, open_browser=open_browser),
        "on_script_error": _apologise,
    }


async def _player_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in player_files():
        return Response(status_code=404)
    media_type = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(
        player_files()[name], 200, {"Cache-Control": "public, max-age=31536000, immutable"}, media_type
    )


async def _inner_page(_: Request) -> Response:
    return HTMLResponse(internals.inner_page_html(), headers={"Cache-Control": "no-cache"})


def _apologise(_: Exception) -> bool:
    """Streamlit has already logged the traceback."""
    st.error(
        "Something went wrong with these settings. Change one, or reload the page. The server's "
        "log has the details."
    )
    return True


@asynccontextmanager
async def _lifespan(_: st.App, open_browser: bool) -> AsyncIterator[None]:
    """Runs before the first request, when Streamlit has read its options, however it was started."""
    host = st.get_option("server.address")
    internals.set_allowed_hosts(allowed_hosts(host, st.get_option("server.allowedHosts")))
    _announce(host, open_browser)
    # The kernels get ready while the first visitor's browser is still loading.
    Thread(target=compile_kernels, args=(defaults.METHOD,), daemon=True).start()
    # BLAS threads spin while they wait, which takes the cores from other visitors.
    with threadpool_limits(1, user_api="blas"):
        async with forgetting_absent_visitors():
            yield


def _announce(host: str, open_browser: bool) -> None:
    """In place of Streamlit's banner, which looks up this machine's public address."""
    reachable = "127.0.0.1" if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
    port, path = st.get_option("server.port"), st.get_option("server.baseUrlPath").strip("/")
    address = f"http://{reachable}:{port}/{path}".rstrip("/") + "/"
    others = ", and open to anyone who can reach this machine" if host in EVERY_INTERFACE else ""
    print(f"fuzzyviz is at {address}{others}. Press Ctrl-C to stop.", flush=True)
    if open_browser:
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def serve(
    host: str = "127.0.0.1",
    port: int | None = None,
    base_path: str = "",
    open_browser: bool = True,
    public_names: Sequence[str] = (),
    lessons: Path | None = None,
) -> None:
    """Run until Ctrl-C. Without a port, take the first free one from 8501."""
    LIBRARY.folder = lessons
    config = dict(_flatten(tomllib.loads(shipped(".streamlit/config.toml").read_text(encoding="utf-8"))))
    config |= {
        "server.address": host,
        "server.port": _free_port(host, port),
        "server.baseUrlPath": base_path.strip("/"),
        "server.allowedHosts": list(public_names),
    }
    with suppress(KeyboardInterrupt):
        st.App(main, **app_arguments(base_path, open_browser)).run(config=config)


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in USUAL_PORTS if wanted is None else [wanted]:
        try:
            with socket.create_server((host, port), family=family) as trial:
                return trial.getsockname()[1]
        except (OSError, OverflowError) as error:
            failure = error
    if getattr(failure, "errno", None) == EADDRINUSE:
        raise ValidationError(
            f"Port {port} is already in use. Stop what uses it, or choose another with --port."
        )
    raise ValidationError(f"Cannot listen on {host}, port {port}: {str(failure).partition(' (while')[0]}.")


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
