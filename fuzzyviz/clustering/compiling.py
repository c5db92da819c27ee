"""How the numerical loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering sums lets them run in vector registers. Full fastmath would also assume that nothing is infinite.
_OPTIONS = {"nogil": True, "fastmath": {"contract", "reassoc", "nsz"}, "error_model": "numpy"}


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the machine code on disk wherever Numba may write."""
    try:
        return njit(cache=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    except RuntimeError:  # Neither the install nor the user's cache folder is writable.
        return njit(no_cfunc_wrapper=True, **_OPTIONS)(function)


def helper(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
