"""The player as one HTML file that needs no server and no network."""

import json
from base64 import b64encode
from html import escape

from fuzzyviz.player.files import player_files
from fuzzyviz.player.messages import Show
from fuzzyviz.player.packing import pack

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
body {{ margin: 0; padding: 12px; font: 16px system-ui, sans-serif; background: Canvas; color: CanvasText; }}
#player {{ --player-height: calc(100vh - 24px); }}
{style}
</style>
<script type="importmap">{imports}</script>
<script>{plotly}</script>
</head>
<body>
<div id="player"></div>
<script type="module">
import {{ start }} from "fuzzyviz/offline.js";
await start("{payload}", window.Plotly);
</script>
</body>
</html>
"""


def import_map() -> str:
    """The player's modules. In a data address they have no neighbours, so they import each other by name."""
    imports = {
        f"fuzzyviz/{name}": "data:text/javascript;base64,"
        + b64encode(source.replace(b'from "./', b'from "fuzzyviz/')).decode()
        for name, source in sorted(player_files().items())
        if name.endswith(".js") and name != "plotly.min.js"
    }
    return json.dumps({"imports": imports})


def show_html(show: Show, title: str) -> str:
    return PAGE.format(
        title=escape(f"{title} · fuzzyviz"),
        style=player_files()["player.css"].decode(),
        imports=import_map(),
        plotly=player_files()["plotly.min.js"].decode(),
        payload=b64encode(pack(show)).decode(),
    )
