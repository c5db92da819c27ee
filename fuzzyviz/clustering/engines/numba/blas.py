"""Let compiled code call the BLAS that comes with SciPy. This file is plumbing, like `lanes`."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import get_cython_function_address, intrinsic
from threadpoolctl import ThreadpoolController

#: BLAS's letters: for a matrix as it is or transposed, its upper triangle, and the side that it stands on.
PLAIN, TRANSPOSED, UPPER, RIGHT = b"NTUR"


def _routine(name: str, kinds: str) -> Any:
    """A function of one tuple. `kinds` names its items: letters, integers, floats and arrays."""
    symbol = f"fuzzyviz_{name}"
    binding.add_symbol(symbol, get_cython_function_address("scipy.linalg.cython_blas", name))
    scalars = {"l": types.uint8, "i": types.int32, "f": types.float64}

    @intrinsic
    def call(_: Any, arguments: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
            pointers = []  # Fortran takes everything by address.
            for value, given, kind in zip(
                cgutils.unpack_tuple(builder, values[0]), arguments, kinds, strict=True
            ):
                if kind == "a":
                    pointers.append(context.make_array(given)(context, builder, value).data)
                else:
                    pointers.append(
                        cgutils.alloca_once_value(builder, context.cast(builder, value, given, scalars[kind]))
                    )
            signature = ir.FunctionType(ir.VoidType(), [pointer.type for pointer in pointers])
            builder.call(cgutils.get_or_insert_function(builder.module, signature, symbol), pointers)

        return types.void(arguments), generate

    return call


syrk = _routine("dsyrk", "lliifaifai")
trmm = _routine("dtrmm", "lllliifaiai")

_libraries = ThreadpoolController().select(user_api="blas")
_lock, _users = Lock(), list[Any]()


@contextmanager
def on_calling_thread() -> Iterator[None]:
    """Keep BLAS from starting threads of its own, since a pass already shares out its rows.

    The limit holds for the whole process, so of passes that overlap, the first sets it and the last lifts it.
    """
    with _lock:
        _users.append(_users[0] if _users else _libraries.limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            limit = _users.pop()
            if not _users:
                limit.restore_original_limits()
