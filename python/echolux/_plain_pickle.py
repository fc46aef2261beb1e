"""Reads pickles that hold only arrays of numbers and plain containers.

No function that a pickle names is ever called, NumPy's included: stand-ins record what it says, and arrays are built
from their bytes here.
"""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from echolux._arguments import PathName
from echolux._core import InputError


class _Dtype:
    def __init__(self, code: str, *_: Any) -> None:
        self.dtype = np.dtype(str(code))
        if self.dtype.kind not in "biufSU":
            raise pickle.UnpicklingError(f"it holds an array of {self.dtype}, and only numbers and text are accepted")

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


def _from_bytes(data: bytes | str, dtype: _Dtype, shape: tuple[int, ...] = (), order: Any = "C") -> NDArray[Any]:
    raw = data.encode("latin1") if isinstance(data, str) else data  # Python 2 wrote bytes as str
    return np.frombuffer(raw, dtype.dtype).reshape(shape, order=order)


class _Array:
    """A pickle makes an empty array first, and then gives it its state."""

    def __init__(self, data: NDArray[Any] | None = None) -> None:
        self.data = data

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        shape, dtype, is_fortran, data = state[-4:]
        self.data = _from_bytes(data, dtype, shape, "F" if is_fortran else "C")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.data, dtype)


_STAND_INS: dict[str, Callable[..., Any]] = {
    "numpy.dtype": _Dtype,
    "numpy.ndarray": lambda: None,
    "numpy.core.multiarray._reconstruct": lambda *_: _Array(),
    "numpy.core.multiarray.scalar": lambda dtype, data: _from_bytes(data, dtype).item(),
    "numpy.core.numeric._frombuffer": lambda *parts: _Array(_from_bytes(*parts)),
    "_codecs.encode": lambda text, _: text.encode("latin1"),
    "collections.OrderedDict": dict,
    "builtins.set": set,
    "builtins.bytes": lambda: b"",
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        usual = module.replace("numpy._core", "numpy.core").replace("__builtin__", "builtins")
        stand_in = _STAND_INS.get(f"{usual}.{name}")
        if stand_in is None:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}; only arrays and plain containers are accepted")
        return lambda *arguments: stand_in(*arguments)  # a fresh object, so that the pickle can alter nothing of ours


def load_plain_pickle(path: PathName) -> Any:
    """Pass each array in the result to `np.asarray`."""
    try:
        with Path(path).open("rb") as file:
            return _Unpickler(file, encoding="latin1").load()
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise InputError(f"{path}: cannot be read as a plain pickle: {error}") from None
