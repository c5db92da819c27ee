"""The step-by-step player: frames made in Python, and the small script in `assets/` that shows them."""
