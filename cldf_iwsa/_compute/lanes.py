"""Vectors of 16 numbers for numba kernels.

LLVM does not vectorise a recurrence with table look-ups by itself. These types say it outright,
and LLVM maps them to whatever the machine has: AVX-512, AVX2, NEON or plain registers.
A vector takes `+ - * /` and `< > <= >= ==` with another of its kind or with a scalar.
Nothing here checks bounds or looks at an array's shape: indices count its items in C order.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 16
# With AVX-512, the registers hold 32 such vectors. Elsewhere they hold eight.
HAS_MANY_REGISTERS = bool(binding.get_host_cpu_features().get("avx512f"))


class Vector(types.Type):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(name=f"Vector({item})")


FLOATS, INTS, MASK = Vector(types.float32), Vector(types.int32), Vector(types.boolean)
_FLOAT, _INT, _BIT = ir.FloatType(), ir.IntType(32), ir.IntType(1)
_LLVM = {
    vector: ir.VectorType(item, LANES)
    for vector, item in ((FLOATS, _FLOAT), (INTS, _INT), (MASK, _BIT))
}


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, _LLVM[vector])


def _broadcast(builder: Any, scalar: Any) -> Any:
    empty = ir.Constant(ir.VectorType(scalar.type, LANES), ir.Undefined)
    first = builder.insert_element(empty, scalar, _INT(0))
    return builder.shuffle_vector(first, empty, ir.Constant(_LLVM[INTS], None))


def _as(vector: Vector, context: Any, builder: Any, given: Any, value: Any) -> Any:
    if isinstance(given, Vector):
        return value
    return _broadcast(builder, context.cast(builder, value, given, vector.item))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    declared = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    return builder.call(declared, arguments)


def _kind(*operands: Any) -> Vector | None:
    """The one vector type among the operands, if the others are scalars."""
    vectors = {operand for operand in operands if not isinstance(operand, types.Number)}
    return vectors.pop() if len(vectors) == 1 and vectors <= _LLVM.keys() else None


def _binary(functions: list[Any], emit: Callable[..., Any], result: Vector | None = None) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = _kind(*signature.args)
        assert kind
        typed = zip(signature.args, values, strict=True)
        return emit(builder, kind, *(_as(kind, context, builder, *each) for each in typed))

    for function in functions:
        type_callable(function)(lambda _: lambda a, b: _kind(a, b) and (result or _kind(a, b)))
        for operands in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
            lower_builtin(function, *operands)(lower)


def _arithmetic(for_floats: str, for_ints: str) -> Callable[..., Any]:
    def emit(builder: Any, kind: Vector, a: Any, b: Any) -> Any:
        if kind == FLOATS:
            return getattr(builder, for_floats)(a, b, flags=("contract",))
        return getattr(builder, for_ints)(a, b)

    return emit


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, kind, a, b: (
        builder.fcmp_ordered if kind == FLOATS else builder.icmp_signed
    )(symbol, a, b)


def _extreme(symbol: str) -> Callable[..., Any]:
    return lambda builder, kind, a, b: builder.select(
        _comparison(symbol)(builder, kind, a, b), a, b
    )


def _compiled_only(name: str) -> Callable[..., Any]:
    def function(*_: Any) -> Any:
        raise TypeError(f"{name} works only inside a kernel")

    function.__name__ = function.__qualname__ = name
    return function


maximum, minimum = _compiled_only("maximum"), _compiled_only("minimum")
_binary([operator.add, operator.iadd], _arithmetic("fadd", "add"))
_binary([operator.sub, operator.isub], _arithmetic("fsub", "sub"))
_binary([operator.mul, operator.imul], _arithmetic("fmul", "mul"))
_binary([operator.truediv], _arithmetic("fdiv", "sdiv"))
_binary([operator.and_], lambda builder, _, a, b: builder.and_(a, b))
_binary([operator.gt], _comparison(">"), MASK)
_binary([operator.lt], _comparison("<"), MASK)
_binary([operator.ge], _comparison(">="), MASK)
_binary([operator.le], _comparison("<="), MASK)
_binary([operator.eq], _comparison("=="), MASK)
_binary([maximum], _extreme(">"))
_binary([minimum], _extreme("<"))


def _operation(result: Callable[..., Any]) -> Callable[..., Callable[..., Any]]:
    """Make a kernel-side function from its result type and the code that it emits."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        function = _compiled_only(emit.__name__)
        function.__doc__ = emit.__doc__
        type_callable(function)(lambda _: result)
        lower_builtin(function, types.VarArg(types.Any))(
            lambda context, builder, signature, values: emit(context, builder, signature, *values)
        )
        return function

    return define


def _vector_of(array: Any) -> Vector | None:
    if array.layout != "C":
        return None
    return {types.float32: FLOATS, types.int32: INTS}.get(array.dtype)


def _data(context: Any, builder: Any, signature: Any, array: Any) -> Any:
    return context.make_array(signature.args[0])(context, builder, array).data


def _address(context: Any, builder: Any, signature: Any, array: Any, index: Any) -> Any:
    item = builder.gep(_data(context, builder, signature, array), [index])
    return builder.bitcast(item, _LLVM[_vector_of(signature.args[0]) or FLOATS].as_pointer())


@_operation(lambda array, index: _vector_of(array))
def load(context: Any, builder: Any, signature: Any, array: Any, index: Any) -> Any:
    """`load(array, index)`: the 16 items from `index` on."""
    return builder.load(_address(context, builder, signature, array, index), align=4)


@_operation(lambda array, index, vector: types.none if _vector_of(array) == vector else None)
def store(context: Any, builder: Any, signature: Any, array: Any, index: Any, vector: Any) -> Any:
    """`store(array, index, vector)`: overwrite the 16 items from `index` on."""
    builder.store(vector, _address(context, builder, signature, array, index), align=4)
    return context.get_dummy_value()


@_operation(lambda array, index: types.none)
def prefetch(context: Any, builder: Any, signature: Any, array: Any, index: Any) -> Any:
    """`prefetch(array, index)`: start bringing that item into the cache. Any index is safe."""
    address = _address(context, builder, signature, array, index)
    byte = builder.bitcast(address, ir.IntType(8).as_pointer())
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), byte, _INT(0), _INT(3), _INT(1))
    return context.get_dummy_value()


@_operation(lambda array, indices: _vector_of(array) if indices == INTS else None)
def gather(context: Any, builder: Any, signature: Any, array: Any, indices: Any) -> Any:
    """`gather(array, indices)`: one item for each lane."""
    data = _data(context, builder, signature, array)
    vector = _LLVM[signature.return_type]
    result = ir.Constant(vector, ir.Undefined)
    for lane in map(_INT, range(LANES)):
        index = builder.zext(builder.extract_element(indices, lane), ir.IntType(64))
        result = builder.insert_element(result, builder.load(builder.gep(data, [index])), lane)
    return result


@_operation(lambda value: FLOATS)
def floats(context: Any, builder: Any, signature: Any, value: Any) -> Any:
    """`floats(value)`: a scalar in every lane, or integer lanes converted."""
    if signature.args[0] == INTS:
        return builder.sitofp(value, _LLVM[FLOATS])
    return _as(FLOATS, context, builder, signature.args[0], value)


@_operation(lambda value: INTS)
def ints(context: Any, builder: Any, signature: Any, value: Any) -> Any:
    """`ints(value)`: a scalar in every lane, or float lanes truncated."""
    if signature.args[0] == FLOATS:
        return builder.fptosi(value, _LLVM[INTS])
    return _as(INTS, context, builder, signature.args[0], value)


@_operation(lambda: INTS)
def lane_numbers(context: Any, builder: Any, signature: Any) -> Any:
    """`lane_numbers()`: 0 to 15."""
    return ir.Constant(_LLVM[INTS], list(range(LANES)))


@_operation(lambda mask, a, b: _kind(a, b) if mask == MASK else None)
def where(context: Any, builder: Any, signature: Any, mask: Any, a: Any, b: Any) -> Any:
    """`where(mask, a, b)`, as in numpy."""
    kind, (_, type_a, type_b) = signature.return_type, signature.args
    return builder.select(
        mask, _as(kind, context, builder, type_a, a), _as(kind, context, builder, type_b, b)
    )


@_operation(lambda vector: FLOATS if vector == FLOATS else None)
def sqrt(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    """`sqrt(vector)`."""
    return _call(builder, f"llvm.sqrt.v{LANES}f32", vector.type, vector)


@_operation(lambda vector: types.int32 if vector == INTS else None)
def largest(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    """`largest(vector)`: the greatest of integer lanes."""
    return _call(builder, f"llvm.vector.reduce.smax.v{LANES}i32", _INT, vector)


@_operation(lambda vector: types.float32 if vector == FLOATS else None)
def total(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    """`total(vector)`: the sum of float lanes, added in the same order on every machine."""
    for half in (8, 4, 2, 1):
        turned = ir.Constant(_LLVM[INTS], [(lane + half) % LANES for lane in range(LANES)])
        vector = builder.fadd(vector, builder.shuffle_vector(vector, vector, turned))
    return builder.extract_element(vector, _INT(0))


@_operation(lambda vector: FLOATS if vector == FLOATS else None)
def rough_log2(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    """`rough_log2(vector)`: exact at powers of two and linear between them, so within 0.09."""
    bits = builder.sitofp(builder.bitcast(vector, _LLVM[INTS]), vector.type)
    scaled = builder.fmul(bits, ir.Constant(vector.type, [2.0**-23] * LANES))
    return builder.fsub(scaled, ir.Constant(vector.type, [127.0] * LANES))
