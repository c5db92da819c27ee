"""For `streamlit run app.py`. The `fuzzyviz` command serves the same app."""

import streamlit as st

from fuzzyviz.ui.main import main
from fuzzyviz.ui.server import lifespan, routes

app = st.App(main, routes=routes(), lifespan=lifespan)
