"""The course: lessons read from Markdown files, their checked claims, their articles and the static site."""
