"""The course as static files, for any web host or a folder."""
