"""Whole datasets from recipes, on this machine or on a Dask cluster."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from echolux import _core
from echolux._arguments import PathName

_SHARDS_PER_THREAD = 8
_FEWEST_SHARDS = 64  # a cluster that scales up may have no worker yet


@dataclass(frozen=True)
class Report:
    made: int
    """Scenes that this run made."""
    kept: int
    """Scenes that were there already."""
    rendered: int
    """Transients."""
    missing: int
    """Scenes that the whole set still lacks."""
    failures: list[str]
    notes: list[str]
    """The estimate, the warnings and the failures, as the command prints them."""


def generate(recipe: PathName, folder: PathName, *, shard: tuple[int, int] = (0, 1)) -> Report:
    """As `echolux generate`. Scenes that fail are listed in the report, and the rest go on."""
    return Report(*_core.generate(os.fspath(recipe), folder, *shard))


def generate_on_cluster(
    client: Any, recipe: PathName, folder: PathName, *, shards: int | None = None, retries: int = 3
) -> Report:
    """The same through a `dask.distributed.Client`, whose workers see the recipe and the folder at the same paths.

    The shard of a worker that dies goes to another, which resumes it. One that raises is tried `retries` more times.
    """
    name = str(Path(recipe).resolve()) if Path(recipe).is_file() else os.fspath(recipe)
    scenes = _core.count_scenes(name)
    count = min(scenes, shards or max(_FEWEST_SHARDS, _SHARDS_PER_THREAD * sum(client.nthreads().values())))
    place = Path(folder).resolve()
    futures = [
        client.submit(generate, name, place, shard=(index, count), retries=retries, pure=False)
        for index in range(count)
    ]
    reports: list[Report] = client.gather(futures)
    # Shards run in any order, but the last to finish has seen the work of all the others.
    return Report(
        made=sum(report.made for report in reports),
        kept=sum(report.kept for report in reports),
        rendered=sum(report.rendered for report in reports),
        missing=min(report.missing for report in reports),
        failures=[failure for report in reports for failure in report.failures],
        notes=list(dict.fromkeys(note for report in reports for note in report.notes)),
    )
