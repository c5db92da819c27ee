"""`Lanes`: a Numba type that holds one number for each of `WIDTH` points, in vector registers.

With it the kernel is written as if for one point, and runs on `WIDTH` at once. + − * / work as on floats,
and a float stands for itself in every lane. LLVM maps the type to whatever vectors the processor has.
This file is plumbing: no clustering happens here.
"""

import ctypes
import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model, type_callable

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.methods import operations

WIDTH = 32
Lanes: TypeAlias = Any

_CACHE_LINE = 64
_FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_MANTISSA_BITS, _EXPONENT_BIAS = 52, 1023


def lane_array(rows: int, columns: int) -> Floats:
    """An uninitialised (rows, columns) table of Lanes. It starts on a cache line, which speeds up loads."""
    memory = np.empty(rows * columns * WIDTH + _CACHE_LINE // 8)
    skip = -ctypes.addressof(ctypes.c_char.from_buffer(memory.data)) % _CACHE_LINE
    return np.ndarray((rows, columns, WIDTH), buffer=memory, offset=skip)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"Lanes{WIDTH}")

    def unify(self, _: Any, other: Any) -> Any:
        """So that a sum may begin as 0.0."""
        return self if isinstance(other, types.Number) else None

    def can_convert_from(self, _: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Number) else None


class _ColumnType(types.Type):
    """One column of a `lane_array`: the `PerCluster` of a rule."""

    def __init__(self) -> None:
        super().__init__(name=f"ColumnOfLanes{WIDTH}")


_lanes, _column = _LanesType(), _ColumnType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


@register_model(_ColumnType)
class _ColumnModel(models.StructModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        members = [("first", types.CPointer(_lanes)), ("step", types.intp), ("length", types.intp)]
        super().__init__(manager, numba_type, members)


def rule_signature(constants: Any) -> Any:
    """The type of a membership rule that is given constants like these."""
    return _lanes(_column, _column, _column, typeof(constants))


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(order))(order))


@lower_cast(types.Number, _LanesType)
def _in_every_lane(context: Any, builder: Any, kind: Any, _: Any, value: Any) -> Any:
    number = context.cast(builder, value, kind, types.float64)
    first = builder.insert_element(_FLOATS(ir.Undefined), number, ir.IntType(32)(0))
    return _shuffle(builder, first, [0] * WIDTH)


def _lower(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's form of `emit(builder, *vectors)`, with each plain number copied to every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = zip(arguments, signature.args, strict=True)
        return emit(builder, *[context.cast(builder, value, kind, _lanes) for value, kind in given])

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
def column(_: Any, table: Any, index: Any) -> Any:
    """table[:, index] of a `lane_array`. It has `len`, and [i] reads and writes Lanes."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        array = context.make_array(table)(context, builder, arguments[0])
        rows, columns, _ = cgutils.unpack_tuple(builder, array.shape)
        first = builder.gep(
            builder.bitcast(array.data, _FLOATS.as_pointer()), [arguments[1]], source_etype=_FLOATS
        )
        return cgutils.make_anonymous_struct(builder, [first, columns, rows])

    return _column(table, types.intp), generate


type_callable(len)(lambda _: lambda values: types.intp if values == _column else None)
type_callable(operator.getitem)(lambda _: lambda values, i: _lanes if values == _column else None)
type_callable(operator.setitem)(lambda _: lambda values, i, value: types.void if values == _column else None)


def _entry(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    first, step = (builder.extract_value(arguments[0], k) for k in (0, 1))
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(first, [builder.mul(row, step)], source_etype=_FLOATS)


@lower_builtin(len, _ColumnType)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], 2)


@lower_builtin(operator.getitem, _ColumnType, types.Integer)
def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_entry(context, builder, signature, arguments), align=8, typ=_FLOATS)


@lower_builtin(operator.setitem, _ColumnType, types.Integer, types.Any)
def _write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    value = context.cast(builder, arguments[2], signature.args[2], _lanes)
    builder.store(value, _entry(context, builder, signature, arguments), align=8)


@intrinsic
def everywhere(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return _lanes(number), _lower(lambda builder, vector: vector)


@intrinsic
def lane_numbers(_: Any) -> Any:
    """0, 1, 2, …"""
    return _lanes(), _lower(lambda builder: _FLOATS([float(k) for k in range(WIDTH)]))


def _if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _lesser(builder: Any, a: Any, b: Any) -> Any:
    """b where a is NaN."""
    return _if_less(builder, a, b, a, b)


def _greater(builder: Any, a: Any, b: Any) -> Any:
    """b where a is NaN."""
    return _if_less(builder, b, a, a, b)


type_callable(operations.if_less)(lambda _: lambda a, b, then, otherwise: _lanes)
lower_builtin(operations.if_less, *[types.Any] * 4)(_lower(_if_less))
for _operation, _emit in (operations.minimum, _lesser), (operations.maximum, _greater):
    type_callable(_operation)(lambda _: lambda a, b: _lanes)
    lower_builtin(_operation, types.Any, types.Any)(_lower(_emit))


@intrinsic
def magnitude(_: Any, value: Any) -> Any:
    """The absolute value, by clearing the sign bit."""

    def emit(builder: Any, value: Any) -> Any:
        return builder.bitcast(
            builder.and_(builder.bitcast(value, _BITS), _BITS([2**63 - 1] * WIDTH)), _FLOATS
        )

    return _lanes(value), _lower(emit)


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
