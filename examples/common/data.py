"""From a recipe to batches."""

import copy
import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import yaml
from torch import Tensor

import echolux
from echolux import _core

RECIPES = Path(__file__).parent.parent / "recipes"

Recipe = dict[str, Any]
Batch = dict[str, Tensor]


def read_recipe(name: str) -> Recipe:
    return dict(yaml.safe_load((RECIPES / f"{name}.yaml").read_text()))


def _generators(recipe: Recipe) -> list[dict[str, Any]]:
    sources = recipe["scenes"] if isinstance(recipe["scenes"], list) else [recipe["scenes"]]
    return [source for source in sources if "generator" in source]


def scaled(recipe: Recipe, factor: float) -> Recipe:
    """With `factor` times the rooms or, where there is one room, times its views."""
    recipe = copy.deepcopy(recipe)
    for source in _generators(recipe):
        key = "count" if source["count"] > 1 else "views"
        source[key] = max(1, round(source.get(key, 1) * factor))
    return recipe


def shrunk(recipe: Recipe) -> Recipe:
    """One roughly rendered room from each generator, for training and scoring alike."""
    recipe = copy.deepcopy(recipe) | {"split": {"train": 1}}
    for source in _generators(recipe):
        source.update(count=1, views=min(source.get("views", 1), 2), frames=min(source.get("frames", 1), 2))
    recipe["samples_per_view"] = min(recipe.get("samples_per_view", 1), 2)
    render = recipe.setdefault("render", {})
    render.pop("spp", None)
    render["noise_mm"] = 100
    return recipe


def build_name() -> str:
    """Differs for each build of the simulator, so that data kept under it is never another build's."""
    return f"echolux-{echolux.__version__}-{hashlib.sha256(Path(_core.__file__).read_bytes()).hexdigest()[:8]}"


def generate(recipe: Recipe, folder: Path) -> None:
    """Makes whatever the folder lacks of the recipe. After a change, `generate` itself knows what still holds."""
    text = yaml.safe_dump(recipe, sort_keys=False)
    begun, finished = folder / "unfinished-recipe.yaml", folder / "recipe.yaml"
    if finished.exists() and finished.read_text() == text:
        return
    print(f"Generating {folder}. It is kept for later runs, and resumed if you stop it.", flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    finished.unlink(missing_ok=True)
    begun.write_text(text)
    failures = echolux.generate(begun, folder).failures
    if failures:
        raise echolux.InputError(failures[0])
    begun.rename(finished)


def stack(samples: Iterable[echolux.Sample]) -> Batch:
    """Samples as one tensor for each field. PyTorch can do little with wide unsigned integers, so they get a sign."""
    held = list(samples)
    arrays = {name: np.stack([sample[name] for sample in held]) for name in held[0]}
    signed = {np.dtype(np.uint16): np.int32, np.dtype(np.uint32): np.int64, np.dtype(np.uint64): np.int64}
    return {
        name: torch.from_numpy(array.astype(signed.get(array.dtype, array.dtype), copy=False))
        for name, array in arrays.items()
    }


def load(paths: Path | list[Path], fields: list[str], keep: Callable[[Any], Any] = lambda sample: sample) -> Batch:
    """All the samples of a split's folder, or of some of its files. `keep` reduces each one as it is read."""
    shards = echolux.Shards(paths)
    return stack(keep(shards.sample(index, fields=fields)) for index in range(len(shards)))


def count(data: Batch) -> int:
    return len(next(iter(data.values())))


def pick(data: Batch, size: int) -> Batch:
    """`size` samples at random."""
    chosen = torch.randint(count(data), (size,))
    return {name: values[chosen] for name, values in data.items()}


def crops(data: Batch, size: int, height: int, width: int) -> Batch:
    """`size` crops at random, of fields that all end in (row, column)."""
    rows, columns = next(iter(data.values())).shape[-2:]
    ends = count(data), rows - height + 1, columns - width + 1
    places = list(zip(*(torch.randint(end, (size,)).tolist() for end in ends), strict=True))
    return {
        name: torch.stack([values[index, ..., y : y + height, x : x + width] for index, y, x in places])
        for name, values in data.items()
    }
