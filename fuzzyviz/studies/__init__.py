"""Frozen settings in, records out: one run, a comparison, many starts, a sweep."""
