"""Find files that stand at the top of a checkout, and that a wheel carries inside the package."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def shipped(relative_path: str) -> Path:
    in_wheel = PACKAGE / relative_path
    return in_wheel if in_wheel.exists() else PACKAGE.parent / relative_path
