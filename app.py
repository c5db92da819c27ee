"""For `streamlit run app.py`. The `fuzzyviz` command serves the same app."""

import streamlit as st

from fuzzyviz.ui.main import main
from fuzzyviz.ui.server import app_arguments

app = st.App(main, **app_arguments(st.get_option("server.baseUrlPath")))
