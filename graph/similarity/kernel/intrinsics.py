"""Processor instructions that numba has no name for. LLVM provides them on every platform."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

LANES = 32
_BYTE, _INT, _LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [context.cast(builder, arguments[1], signature.args[1], types.int64)])


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, arguments), _BYTE.as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])
        return context.get_dummy_value()

    return types.void(array, index), generate


def _flag_bits(typing: Any, flags: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(_BYTE, 64)
        address = builder.bitcast(_address(context, builder, signature, arguments), vector.as_pointer())
        raised = builder.icmp_unsigned("!=", builder.load(address, align=1), ir.Constant(vector, None))
        return builder.bitcast(raised, _LONG)

    return types.int64(flags, start), generate


def _bits_above(typing: Any, keys: Any, start: Any, floor: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(_LONG, LANES)
        address = builder.bitcast(_address(context, builder, signature, arguments), vector.as_pointer())
        first = builder.insert_element(ir.Constant(vector, None), arguments[2], _INT(0))
        floors = builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_INT, LANES), None))
        above = builder.icmp_signed(">", builder.load(address, align=8), floors)
        return builder.zext(builder.bitcast(above, ir.IntType(LANES)), _LONG)

    return types.int64(keys, start, types.int64), generate


def _bit_count(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


def _lowest_bit(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate


def prefetch(array: Any, index: Any) -> None:
    """Starts loading an element into the cache. In a loop that is not compiled, it does nothing."""


_prefetching: Any = intrinsic(_prefetch)
_INLINED: Any = {"forceinline": True, "_nrt": False}
overload(prefetch, jit_options=_INLINED)(lambda array, index: lambda array, index: _prefetching(array, index))
# flag_bits(flags, start) has a bit for each non-zero byte among the 64 from `start`.
flag_bits: Any = intrinsic(_flag_bits)
# bits_above(keys, start, floor) has a bit for each of the LANES int64 from `start` that exceeds the floor.
bits_above: Any = intrinsic(_bits_above)
bit_count: Any = intrinsic(_bit_count)
# lowest_bit(bits) is the place of the lowest set bit.
lowest_bit: Any = intrinsic(_lowest_bit)
