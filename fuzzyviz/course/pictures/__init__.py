"""Segmenting an image: reading one, the one that ships, and the figures of its pixels."""
