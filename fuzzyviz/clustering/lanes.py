"""`Lanes`: a Numba type that holds one number for each of `WIDTH` points, in vector registers.

With it the kernel is written as if for one point, and runs on `WIDTH` at once. + − * / work as on floats,
and a float stands for itself in every lane. LLVM maps the type to whatever vectors the processor has.
This file is plumbing: no clustering happens here.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from fuzzyviz.clustering.arrays import Floats

WIDTH = 32
Lanes: TypeAlias = Any

_CACHE_LINE = 64
_FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_MANTISSA_BITS, _EXPONENT_BIAS = 52, 1023


def lane_array(rows: int, columns: int) -> Floats:
    """An uninitialised (rows, columns) table of Lanes. It starts on a cache line, which speeds up loads."""
    size = rows * columns * WIDTH
    memory = np.empty(size + _CACHE_LINE // 8)
    skip = -memory.ctypes.data % _CACHE_LINE // 8
    return memory[skip : skip + size].reshape(rows, columns, WIDTH)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"Lanes{WIDTH}")


_lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(order))(order))


def _lower(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's form of `emit(builder, *vectors)`, with each plain number copied to every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = []
        for value, kind in zip(arguments, signature.args, strict=True):
            if kind != _lanes:
                number = context.cast(builder, value, kind, types.float64)
                first = builder.insert_element(_FLOATS(ir.Undefined), number, ir.IntType(32)(0))
                value = _shuffle(builder, first, [0] * WIDTH)
            vectors.append(value)
        return emit(builder, *vectors)

    return generate


def _define_operator(symbols: tuple[Any, ...], instruction: str) -> None:
    # "contract" lets a product and a sum fuse into one instruction.
    generate = _lower(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))
    for symbol in symbols:
        type_callable(symbol)(lambda _: lambda a, b: _lanes if _lanes in (a, b) else None)
        for pair in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
            lower_builtin(symbol, *pair)(generate)


_define_operator((operator.add, operator.iadd), "fadd")
_define_operator((operator.sub, operator.isub), "fsub")
_define_operator((operator.mul, operator.imul), "fmul")
_define_operator((operator.truediv,), "fdiv")


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    row, column = (context.cast(builder, arguments[k], signature.args[k], types.intp) for k in (1, 2))
    index = builder.add(builder.mul(row, builder.extract_value(table.shape, 1)), column)
    return builder.gep(builder.bitcast(table.data, _FLOATS.as_pointer()), [index], source_etype=_FLOATS)


@intrinsic
def load(_: Any, table: Any, row: Any, column: Any) -> Any:
    """table[row, column, :] of a `lane_array`. Bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8, typ=_FLOATS)

    return _lanes(table, row, column), generate


@intrinsic
def store(_: Any, table: Any, row: Any, column: Any, value: Any) -> Any:
    """table[row, column, :] = value. A table of int64 gets the whole part."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = arguments[3]
        if table.dtype == types.int64:
            vector = builder.bitcast(builder.fptosi(vector, _BITS), _FLOATS)
        builder.store(vector, _address(context, builder, signature, arguments), align=8)

    return types.void(table, row, column, _lanes), generate


@intrinsic
def prefetch(_: Any, table: Any, row: Any, column: Any) -> Any:
    """Start to bring table[row, column, :] into the cache. Beyond the table's end this is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        byte, number = ir.IntType(8), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte.as_pointer(), number, number, number])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        first = builder.bitcast(_address(context, builder, signature, arguments), byte.as_pointer())
        for offset in range(0, 8 * WIDTH, _CACHE_LINE):
            line = builder.gep(first, [number(offset)], source_etype=byte)
            builder.call(hint, [line, number(0), number(3), number(1)])  # To read, to keep, as data.

    return types.void(table, row, column), generate


@intrinsic
def everywhere(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return _lanes(number), _lower(lambda builder, vector: vector)


@intrinsic
def lane_numbers(_: Any) -> Any:
    """0, 1, 2, …"""
    return _lanes(), _lower(lambda builder: _FLOATS([float(k) for k in range(WIDTH)]))


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then if a < b else otherwise`, lane by lane."""

    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)

    return _lanes(a, b, then, otherwise), _lower(emit)


def _lesser(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    """The lesser in each lane; b where a is NaN."""
    return _lanes(a, b), _lower(_lesser)


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    """The greater in each lane; b where a is NaN."""
    return _lanes(a, b), _lower(_greater)


def _fold(builder: Any, vector: Any, combine: Callable[..., Any]) -> Any:
    for half in (WIDTH >> k for k in range(1, int(math.log2(WIDTH)) + 1)):
        lower, upper = (_shuffle(builder, vector, list(range(k, k + half))) for k in (0, half))
        vector = combine(builder, lower, upper)
    return builder.extract_element(vector, ir.IntType(32)(0))


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes, always added in the same order."""
    return types.float64(value), _lower(lambda builder, vector: _fold(builder, vector, ir.IRBuilder.fadd))


@intrinsic
def largest(_: Any, value: Any) -> Any:
    """The largest lane."""
    return types.float64(value), _lower(lambda builder, vector: _fold(builder, vector, _greater))


@intrinsic
def power_of_two(_: Any, k: Any) -> Any:
    """2^k for whole k from −1022 to 1023, by writing k into the exponent bits."""

    def emit(builder: Any, k: Any) -> Any:
        in_low_bits = builder.fadd(k, _FLOATS([2.0**_MANTISSA_BITS + _EXPONENT_BIAS] * WIDTH))
        bits = builder.shl(builder.bitcast(in_low_bits, _BITS), _BITS([_MANTISSA_BITS] * WIDTH))
        return builder.bitcast(bits, _FLOATS)

    return _lanes(k), _lower(emit)


@intrinsic
def binary_exponent(_: Any, x: Any) -> Any:
    """floor(log₂ x) for positive x, read from the exponent bits."""

    def emit(builder: Any, x: Any) -> Any:
        bits = builder.lshr(builder.bitcast(x, _BITS), _BITS([_MANTISSA_BITS] * WIDTH))
        biased = builder.sitofp(builder.trunc(bits, ir.VectorType(ir.IntType(32), WIDTH)), _FLOATS)
        return builder.fsub(biased, _FLOATS([float(_EXPONENT_BIAS)] * WIDTH))

    return _lanes(x), _lower(emit)
