"""One module for each page: layout and wording only."""
