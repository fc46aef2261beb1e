"""Samples from files: made afresh from transients, or read from dataset shards."""

import bisect
import itertools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

from echolux import _core
from echolux._arguments import FieldNames, PathName, Settings, field_names, require_counts
from echolux.camera import Augmentation, Camera, Sample, as_augmentation, as_camera, sampler_of

Paths: TypeAlias = PathName | Iterable[PathName]


def list_files(paths: Paths) -> list[Path]:
    """The files, with each folder replaced by its .h5 files, in the order of their names."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    return _core.list_files([Path(path).absolute() for path in given])


class TransientSet:
    """Transient files under one camera and augmentation. Sample `index` uses transient `index % len(set)`.

    Each process keeps up to `cache_mb` of the transients that it used last, reduced to what the camera needs.
    """

    def __init__(
        self,
        paths: Paths,
        camera: Camera | Settings,
        augment: Augmentation | Settings | None = None,
        cache_mb: int = 1024,
    ) -> None:
        require_counts(cache_mb=cache_mb)
        self.files = list_files(paths)
        self._arguments = self.files, as_camera(camera), as_augmentation(augment), cache_mb
        self._sampler = sampler_of(*self._arguments[1:3])
        self._compiled = _core.TransientSet(self.files, cache_mb << 20)

    def __reduce__(self) -> tuple[Any, ...]:
        return TransientSet, self._arguments

    def __len__(self) -> int:
        return len(self.files)

    @property
    def cached_bytes(self) -> int:
        return self._compiled.cached_bytes

    def sample(self, index: int, seed: int = 0, epoch: int = 0, fields: FieldNames = None) -> Sample:
        require_counts(seed=seed, epoch=epoch, index=index)
        return self._compiled.sample(self._sampler, seed, epoch, index, field_names(fields))


class Shards:
    """The samples that dataset files hold, one file after another."""

    def __init__(self, paths: Paths) -> None:
        self.files = list_files(paths)
        self._starts = list(itertools.accumulate((len(_core.DatasetReader(file)) for file in self.files), initial=0))

    def __len__(self) -> int:
        return self._starts[-1]

    def sample(self, index: int, seed: int = 0, epoch: int = 0, fields: FieldNames = None) -> Sample:
        """By default every field. Stored samples are the same for every seed and epoch."""
        if not 0 <= index < len(self):
            raise IndexError(f"there is no sample {index} among {len(self)}")
        shard = bisect.bisect_right(self._starts, index) - 1
        # Opened for each sample: a file left open would be shared with forked workers.
        reader = _core.DatasetReader(self.files[shard])
        return {name: reader.read(name, index - self._starts[shard]) for name in field_names(fields) or reader.fields}
