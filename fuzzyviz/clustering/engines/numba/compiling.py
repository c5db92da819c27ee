"""How functions are compiled, how they find each other, and where the machine code is kept."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching, cgutils, serialize
from numba.extending import intrinsic, overload

Function = TypeVar("Function", bound=Callable[..., Any])

#: False under NUMBA_DISABLE_JIT=1. Every decorator here then leaves its function as plain Python.
ENABLED = not numba.config.DISABLE_JIT

# No fastmath: sums keep their order and infinities their meaning. "numpy" makes 1/0 infinite, not an error.
# `_nrt=False` drops reference counting, which costs more than a small pass; compiled code cannot allocate.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_INLINE = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}

# Numba notices changes to a cached function's own file only, not to the files of the functions it calls.
_PACKAGE = Path(__file__).parents[2]
_PATTERNS = "methods/*.py", "engines/**/*.py", "history.py", "safeguards/models.py", "safeguards/noise.py"
_CALLED = sorted(path for pattern in _PATTERNS for path in _PACKAGE.glob(pattern))
_VERSION = zlib.crc32(b"".join(path.read_bytes() for path in _CALLED if path.is_file()))


class _CheckedFiles(caching.CompileResultCacheImpl):
    """Cache files that are named after the source, and carry a checksum: damaged machine code would crash."""

    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        return super().get_filename_base(f"{fullname}_{_VERSION:x}", abiflags)

    def reduce(self, result: Any) -> tuple[int, bytes]:
        data = serialize.dumps(super().reduce(result))
        return zlib.crc32(data), data

    def rebuild(self, context: Any, payload: tuple[int, bytes]) -> Any:
        checksum, data = payload
        return super().rebuild(context, pickle.loads(data)) if zlib.crc32(data) == checksum else None


class _ForgivingCache(caching.FunctionCache):
    """A cache that can only save time: whatever is wrong with its files, the function is compiled again."""

    _impl_class = _CheckedFiles

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Numba's own method first sets up the whole compiler, which takes a quarter of a second.
            return self._load_overload(signature, context)
        except Exception:  # Unpickling damaged bytes can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # Saving reads the index too.
            super().save_overload(signature, result)


def compiled(function: Function, **options: bool) -> Function:
    """Compile on first use, and cache the result wherever Numba may write."""
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    if ENABLED:
        with suppress(RuntimeError):  # Neither the install nor the user's cache folder is writable.
            dispatcher._cache = _ForgivingCache(function)
    return dispatcher


def compiled_without_gil(function: Function) -> Function:
    """For long work only: among busy threads, getting the GIL back takes longer than a short call."""
    return compiled(function, nogil=True)


def inlined(function: Function) -> Function:
    """For the helper of one compiled function. It is pasted in, which saves compiling it by itself first."""
    return numba.njit(inline="always", **_OPTIONS)(function)


def summing(function: Function) -> Function:
    """For a helper whose sum may be added in any order, which lets it use vector registers."""
    return numba.njit(fastmath={"reassoc", "contract"}, **_INLINE)(function)


def interpreted(function: Function) -> Function:
    """The plain Python form of a compiled function."""
    return getattr(function, "py_func", function)


def in_place_of(plain: Function) -> Callable[[Callable[..., Any]], Function]:
    """Where compiled code calls `plain`, it gets the decorated function instead."""

    def register(replacement: Callable[..., Any]) -> Function:
        overload(plain, jit_options=_INLINE, strict=False)(lambda *_: replacement)
        return plain

    return register


def compilable(function: Function) -> Function:
    """A plain Python function that compiled code may call too."""
    return in_place_of(function)(function)


def by_address(signature: Any) -> tuple[Callable[[Any], Any], Callable[..., Any]]:
    """`link` and `call`, with which compiled code calls a function without taking in a copy of it.

    `link(function)` compiles the function alone and gives its address, and `call(address, arguments)` calls
    it. So a method compiles its own few lines when it is first needed, and the kernel is compiled only once.
    """
    if not ENABLED:
        return (lambda function: function), (lambda function, arguments: function(*arguments))
    kept = []

    @cache
    def link(function: Any) -> int:
        dispatcher: Any = function
        if interpreted(function) is function:
            # With the options of its helpers, which Numba would otherwise compile again for this caller.
            dispatcher = compiled(function, no_cpython_wrapper=True, forceinline=True)
        dispatcher.compile(signature)
        kept.append(result := dispatcher.overloads[signature.args])
        return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)

    @intrinsic
    def call(_: Any, address: Any, arguments: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            given = zip(cgutils.unpack_tuple(builder, values[1]), arguments, signature.args, strict=True)
            converted = [context.cast(builder, *value_from_to) for value_from_to in given]
            types = signature.return_type, signature.args
            function = builder.inttoptr(values[0], context.call_conv.get_function_type(*types).as_pointer())
            return context.call_conv.call_function(builder, function, *types, converted)[1]

        return signature.return_type(address, arguments), generate

    return link, call
