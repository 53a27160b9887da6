"""Who serves a call, and how stacks of matrices become single ones."""

import enum
import functools
import inspect
import math
import os
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import array_api_compat as compat
import numpy as np

from anole import _core, _session
from anole._matrix import Matrix
from anole._operands import Array, is_foreign, on_host, plain

P = ParamSpec("P")
R = TypeVar("R")


class Gain(enum.Enum):
    """Where Anole is faster than SciPy, on large host arrays."""

    ALWAYS = enum.auto()
    ON_CORES_OR_AT_TWICE_THE_SIZE = enum.auto()
    WITH_A_GPU_OR_TWICE_THE_SIZE = enum.auto()
    WITH_A_GPU = enum.auto()
    WITH_A_GPU_AND_MANY_COLUMNS = enum.auto()


@functools.cache
def _least_size() -> int:
    text = os.environ.get("ANOLE_PYTHON_MIN", "").strip() or "1024"
    if not text.isdecimal():
        raise ValueError(f"ANOLE_PYTHON_MIN is {text!r}, but must be a whole number")
    return int(text)


def _repays(gain: Gain, arrays: list[Array]) -> bool:
    sides = arrays[0].shape[-2:]
    if gain is Gain.WITH_A_GPU_AND_MANY_COLUMNS:
        sides = (*sides, arrays[-1].shape[-1] if arrays[-1].ndim > 1 else 1)
    least = _least_size()
    if len(sides) < 2 or min(sides) < least or any(0 in x.shape for x in arrays):
        return False
    if not _session.alone():
        return False
    _session.start()
    twice = min(sides) >= 2 * least
    if gain is Gain.ON_CORES_OR_AT_TWICE_THE_SIZE:
        return twice or _core.gpus() == 0
    if gain is Gain.WITH_A_GPU_OR_TWICE_THE_SIZE and twice:
        return True
    return gain is Gain.ALWAYS or least == 0 or _core.gpus() > 0


def _each_array(convert: Callable[[Any], Any], x: Any) -> Any:
    if not isinstance(x, tuple):
        return convert(x)
    parts = [_each_array(convert, part) for part in x]
    return cast(Any, x)._make(parts) if hasattr(x, "_make") else tuple(parts)


def _forward(
    peer: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], model: Array
) -> Any:
    """Calls SciPy. `model` is a foreign operand, if there is one."""
    if model is None:
        return peer(*args, **kwargs)
    xp, device = compat.array_namespace(model), compat.device(model)
    args = _each_array(lambda x: np.from_dlpack(plain(x)) if is_foreign(x) else x, args)
    return _each_array(
        lambda x: xp.asarray(x, device=device) if isinstance(x, np.ndarray | np.generic) else x,
        peer(*args, **kwargs),
    )


def _stack(results: list[Any], shape: tuple[int, ...]) -> Any:
    first = results[0]
    if isinstance(first, tuple):
        parts = [_stack(list(part), shape) for part in zip(*results, strict=True)]
        return cast(Any, first)._make(parts) if hasattr(first, "_make") else tuple(parts)
    xp: Any = compat.array_namespace(first) if is_foreign(first) else np
    return xp.reshape(xp.stack(results), (*shape, *np.shape(first)))


def _over_stacks(single: Callable[..., Any], arrays: list[Array], dimensions: list[int]) -> Any:
    """Calls `single` on the last dimensions of the arrays, for each place in the others."""
    outer = [tuple(x.shape[: x.ndim - d]) for x, d in zip(arrays, dimensions, strict=True)]
    shape = np.broadcast_shapes(*outer)
    if not shape:
        return single(arrays, False)
    if 0 in shape or any(isinstance(x, Matrix) for x in arrays):
        raise NotImplementedError("a stack must not be empty, and does not go with a Matrix")
    results = []
    for place in np.ndindex(shape):
        parts = [
            x[tuple(k % n for k, n in zip(place[len(shape) - len(sides) :], sides, strict=True))]
            if sides
            else x
            for x, sides in zip(arrays, outer, strict=True)
        ]
        results.append(single(parts, any(sides != shape for sides in outer)))
    return _stack(results, shape)


def serves(
    peer: Callable[..., Any], gain: Gain, *, operands: int = 1, work: float = 1, stacks: bool = True
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Makes a function on single matrices one of `anole.linalg`.

    Its first `operands` parameters are arrays; the first may be a pair that starts with factors.
    It takes about `work` times the operations of a product. It raises NotImplementedError only
    before it writes anything.
    """

    def decorate(body: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(body)
        names = list(signature.parameters)[:operands]
        paired = "_and_" in names[0]

        @functools.wraps(body)
        def function(*args: Any, **kwargs: Any) -> Any:
            while len(args) < operands and names[len(args)] in kwargs:
                args += (kwargs.pop(names[len(args)]),)
            if not args:
                return body(*args, **kwargs)  # which names what is missing
            given = [*(args[0] if paired else args[:1]), *args[1:operands]]
            if len(given) > 1 and given[-1] is None:
                given.pop()
            arrays = [x if isinstance(x, Matrix) or is_foreign(x) else np.asarray(x) for x in given]
            model = next(filter(is_foreign, arrays), None)
            hosted = all(map(on_host, arrays))
            masked = any(isinstance(x, np.ma.MaskedArray) for x in given)
            if hosted and (masked or not _repays(gain, arrays)):
                return _forward(peer, args, kwargs, model)
            if not any(isinstance(x, Matrix) for x in arrays) and not _session.alone():
                raise NotImplementedError(
                    "device arrays need workers of this process alone; under mpirun, "
                    "call anole.init(comm=MPI.COMM_SELF) first"
                )
            _session.start()

            def single(parts: list[Array], shared: bool) -> Any:
                first = [tuple(parts[:2]), *parts[2:]] if paired else parts
                bound = signature.bind(*first, *args[len(first) :], **kwargs)
                for name in bound.arguments:
                    if shared and name.startswith("overwrite_"):
                        bound.arguments[name] = False
                sides = (*parts[0].shape, *(parts[-1].shape[1:] if len(parts) > 1 else ()))
                flops = (
                    2
                    * work
                    * math.prod(parts[0].shape)
                    * max(min(sides[:2], default=0), *sides[2:], 0)
                )
                with _session.expecting(flops):
                    return body(*bound.args, **bound.kwargs)

            dimensions = [min(x.ndim, 2) if stacks else x.ndim for x in arrays]
            if paired:  # the factors come with a flag, or with a vector of pivots
                dimensions[1] = 0 if names[0].endswith("lower") else min(arrays[1].ndim, 1)
            try:
                return _over_stacks(single, arrays, dimensions)
            except NotImplementedError:
                if not hosted:
                    raise
            return _forward(peer, args, kwargs, model)

        return cast(Callable[P, R], function)

    return decorate
