"""Cameras and augmentations, which turn a transient into samples."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from echolux import _core
from echolux._arguments import FieldNames, Settings, field_names, require_counts, source_of

Sample: TypeAlias = dict[str, NDArray[Any]]


class Field(NamedTuple):
    shape: str
    unit: str
    description: str


class Channel(NamedTuple):
    frequency_hz: float
    phase_rad: float
    time_s: float


def fields() -> dict[str, Field]:
    """Every field that a sample can hold."""
    return {name: Field(*facts) for name, *facts in _core.fields()}


class Augmentation:
    """A preset's name, a file, or a dict. Making it once saves reading it again for each sample."""

    def __init__(self, settings: Settings) -> None:
        self.__setstate__(source_of(settings))

    def __getstate__(self) -> tuple[str, bool, Path]:
        return self._source

    def __setstate__(self, source: tuple[str, bool, Path]) -> None:
        self._source = source
        self._compiled = _core.Augmentation(source)


class Camera:
    """A preset's name, a file, or a dict. Any thread may use it."""

    def __init__(self, settings: Settings) -> None:
        self._compiled = _core.Sampler(source_of(settings))

    def __getstate__(self) -> str:
        return self.yaml

    def __setstate__(self, yaml: str) -> None:
        self._compiled = _core.Sampler((yaml, True, Path()))

    @property
    def yaml(self) -> str:
        """The camera's file, complete in itself."""
        return self._compiled.yaml

    @property
    def channels(self) -> list[Channel]:
        return [Channel(*row) for row in self._compiled.channels]

    def changed(self, changes: Mapping[str, Any]) -> "Camera":
        """The camera that a file with these settings gives when it extends this one."""
        camera = Camera.__new__(Camera)
        camera.__setstate__(_core.changed_camera(self._compiled, source_of(changes)[0]))
        return camera

    def capture(
        self,
        transient: _core.Transient,
        seed: int = 0,
        epoch: int = 0,
        index: int = 0,
        augment: Augmentation | Settings | None = None,
        fields: FieldNames = None,
        foreground: _core.Transient | None = None,
    ) -> Sample:
        """One sample, as `echolux simulate` makes it for the same seed, epoch and index.

        `foreground` is where an augmentation with a foreground takes its object from.
        """
        require_counts(seed=seed, epoch=epoch, index=index)
        return sampler_of(self, augment).capture(transient, seed, epoch, index, field_names(fields), foreground)

    def decode(
        self, raw: ArrayLike, lens: ArrayLike | None = None, emitter: ArrayLike | None = None
    ) -> NDArray[np.float32]:
        """z in metres from one frame of [channel, row, column], and 0 where the decoder gives up.

        `lens` and `emitter` are a sample's fields of those names. By default they are the camera's own.
        """
        frame = np.asarray(raw)
        if frame.ndim != 3:
            raise _core.InputError(f"expected one frame of [channel, row, column], but its shape is {frame.shape}")
        frame = np.ascontiguousarray(frame, np.int16 if frame.dtype == np.int16 else np.float32)
        return self._compiled.decode(frame, recorded(lens), recorded(emitter))


def recorded(field: ArrayLike | None) -> list[float] | None:
    """A sample's `lens` or `emitter`, as the compiled module takes it."""
    return None if field is None else list(np.asarray(field, float).tolist())


def as_camera(camera: Camera | Settings) -> Camera:
    return camera if isinstance(camera, Camera) else Camera(camera)


def as_augmentation(augment: Augmentation | Settings | None) -> Augmentation | None:
    return augment if augment is None or isinstance(augment, Augmentation) else Augmentation(augment)


def sampler_of(camera: Camera | Settings, augment: Augmentation | Settings | None = None) -> _core.Sampler:
    sampler, augmentation = as_camera(camera)._compiled, as_augmentation(augment)
    return sampler if augmentation is None else sampler.augmented(augmentation._compiled)
