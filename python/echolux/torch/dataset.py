"""A PyTorch dataset over transients, dataset shards or a server."""

from typing import Any

import torch
import torch.utils.data

from echolux import _core
from echolux._arguments import FieldNames, Settings, field_names, require_counts
from echolux.camera import Augmentation, Camera
from echolux.client import Client
from echolux.sets import Paths, Shards, TransientSet, list_files

Source = TransientSet | Shards | Client


def _open(
    source: Source | Paths, camera: Camera | Settings | None, augment: Augmentation | Settings | None, cache_mb: int
) -> Source:
    if isinstance(source, str) and source.lower().startswith(("http://", "https://")):
        source = Client(source)
    if not isinstance(source, Source):
        files = list_files(source)
        if not _core.is_dataset(files[0]):
            if camera is None:
                raise _core.InputError(f"{files[0]}: transients need a camera")
            return TransientSet(files, camera, augment, cache_mb)
        source = Shards(files)
    if camera is not None or augment is not None:
        raise _core.InputError("shards, servers and sets have their own camera and augmentation, so give neither")
    return source


class Dataset(torch.utils.data.Dataset[dict[str, torch.Tensor]]):
    """Item `index` is a dict of tensors, and a function of (seed, epoch, index) alone.

    `source` is transient files or their folder, dataset shards or their folder, or a server's URL. Call `set_epoch`
    before each pass to get new samples. The seed is by default 0, or the server's.
    """

    def __init__(
        self,
        source: Source | Paths,
        camera: Camera | Settings | None = None,
        augment: Augmentation | Settings | None = None,
        seed: int | None = None,
        fields: FieldNames = None,
        samples_per_view: int = 1,
        cache_mb: int = 1024,
    ) -> None:
        self.source = _open(source, camera, augment, cache_mb)
        if samples_per_view < 1 or (samples_per_view > 1 and isinstance(self.source, Shards)):
            raise _core.InputError("samples_per_view must be at least 1, and exactly 1 for stored samples")
        if seed is None:
            seed = int(self.source.info["seed"]) if isinstance(self.source, Client) else 0
        require_counts(seed=seed)
        self.seed, self.fields = seed, field_names(fields)
        self._length = len(self.source) * samples_per_view
        # In shared memory, so that a new epoch reaches workers that are already running.
        self._epoch = torch.zeros((), dtype=torch.int64).share_memory_()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._epoch.share_memory_()

    @property
    def epoch(self) -> int:
        return int(self._epoch)

    def set_epoch(self, epoch: int) -> None:
        require_counts(epoch=epoch)
        self._epoch.fill_(epoch)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> dict[str, torch.Tensor]:
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no sample {index} among {len(self)}")
        if torch.utils.data.get_worker_info() is not None:
            _core.set_threads(1)  # the workers already share out the cores
        sample = self.source.sample(int(index) % len(self), self.seed, self.epoch, self.fields)
        return {name: torch.from_numpy(array) for name, array in sample.items()}
