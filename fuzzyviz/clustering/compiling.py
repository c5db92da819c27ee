"""How the numerical loops are compiled, and where the machine code is kept."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: sums keep their order and infinities their meaning. "numpy" makes 1/0 infinite, not an error.
# `_nrt=False` drops reference counting, which costs more than a small pass; compiled code cannot allocate.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}

# Numba notices changes to a cached function's own file only, not to the files of the functions it calls.
_CALLED = ("lanes.py", "elementary.py", "kernel.py", "methods.py")
_VERSION = zlib.crc32(b"".join(Path(__file__).with_name(name).read_bytes() for name in _CALLED))


def compiled(function: Function, nogil: bool = False) -> Function:
    """Compile on first use, and cache the result wherever Numba may write."""
    function.__qualname__ += f"_{_VERSION:x}"
    try:
        return njit(cache=True, nogil=nogil, **_OPTIONS)(function)
    except RuntimeError:  # Neither the install nor the user's cache folder is writable.
        return njit(nogil=nogil, **_OPTIONS)(function)


def compiled_without_gil(function: Function) -> Function:
    """For long work only: among busy threads, getting the GIL back takes longer than a short call."""
    return compiled(function, nogil=True)


def inlined(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


def interpreted(function: Function) -> Function:
    """The plain Python form of a compiled function."""
    return function.py_func  # type: ignore[attr-defined]
