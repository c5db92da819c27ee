"""The Streamlit app: layout and wording only."""
