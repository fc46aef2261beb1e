"""One run of a learner: its sizes, its data, and the training loop."""

import argparse
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from matplotlib.figure import Figure
from torch import Tensor, nn

import echolux
from common import data
from common.data import Batch

_CHECK_STEPS = 12
_WARM_UP = 0.05  # of a stage
_REPORTS = 5  # in a stage


@dataclass
class Result:
    model_error: float
    baseline_error: float
    error: str
    """What those two measure, with the unit."""
    table: dict[str, dict[str, float]]
    """Every method's scores."""
    picture: Figure


class Job:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.check: bool = options.check
        self.split: str = options.split
        """The split to score on."""
        self.device = _device(options.device or ("cuda" if torch.cuda.is_available() else "cpu"))
        self.output: Path = options.output / "check" if self.check else options.output
        self.stages: dict[str, dict[str, float]] = {}
        self.output.mkdir(parents=True, exist_ok=True)
        echolux.set_threads(torch.get_num_threads())  # so OMP_NUM_THREADS caps both
        torch.manual_seed(options.seed)

    def width(self, channels: int) -> int:
        """Scaled by --width, to a multiple of 8."""
        return 8 * max(1, round(float(channels * self.options.width) / 8))

    def batch(self, size: int) -> int:
        return min(size, 2) if self.check else max(1, round(float(size * self.options.batch)))

    def folder(self, recipe: str, split: str, *, transients: bool = False, tiny: data.Recipe | None = None) -> Path:
        """Generates or reuses recipes/RECIPE.yaml, and gives the folder of a split's datasets or transients.

        Under --check every split is one tiny set, in whose recipe `tiny` replaces whole keys.
        """
        settings = data.read_recipe(recipe)
        if self.check:
            settings, recipe, split = data.shrunk(settings) | (tiny or {}), recipe + "-check", "train"
        else:
            settings = data.scaled(settings, self.options.scenes)
        root: Path = self.options.data / data.build_name() / recipe
        data.generate(settings, root)
        folder = root / "transients" / split if transients else root / split
        if not any(folder.glob("*.h5")):
            raise echolux.InputError(f"{folder}: no scene fell in this split; raise --scenes")
        return folder

    def fit(
        self,
        stage: str,
        network: nn.Module,
        draw: Callable[[], Batch],
        loss: Callable[[Batch], Tensor],
        *,
        steps: int,
        learning_rate: float = 3e-3,
        weight_decay: float = 1e-2,
        share: float = 1,
    ) -> None:
        """Lowers `loss(draw())` with AdamW, and leaves `network` on the device and in evaluation mode.

        With --minutes, the stage takes `share` of that time in place of `steps`. Every stage starts from the same
        seed, so that rival networks see the same batches.
        """
        network.to(self.device).train()
        weights = self.output / f"{self.options.model}-{stage}.pt".replace(" ", "-")
        if self.options.resume and weights.exists():
            print(f"{stage}: resumed from {weights}", flush=True)
            network.load_state_dict(torch.load(weights, map_location=self.device))
        else:
            self._train(stage, network, draw, loss, self._schedule(steps, share), learning_rate, weight_decay)
            torch.save(network.state_dict(), weights)
        network.eval()
        torch.manual_seed(self.options.seed)  # so that what follows is the same whether or not the stage was resumed

    def _train(
        self,
        stage: str,
        network: nn.Module,
        draw: Callable[[], Batch],
        loss: Callable[[Batch], Tensor],
        schedule: Iterator[float],
        learning_rate: float,
        weight_decay: float,
    ) -> None:
        torch.manual_seed(self.options.seed)
        learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
        optimizer = torch.optim.AdamW(learned, learning_rate, (0.9, 0.99), weight_decay=weight_decay, fused=True)
        fixed = draw() if self.check else None
        losses: list[float] = []
        began_s, reported, reports = time.process_time(), 0, 1
        for progress in schedule:
            if self.check:
                torch.manual_seed(self.options.seed)  # the same noise too, so only the weights can change the loss
            rise = min(1, 0.1 + progress / _WARM_UP)
            optimizer.param_groups[0]["lr"] = learning_rate * rise * (1 + math.cos(math.pi * progress)) / 2
            value = loss(self._on_device(fixed or draw()))
            optimizer.zero_grad()
            value.backward()
            nn.utils.clip_grad_norm_(learned, 1, error_if_nonfinite=True, foreach=True)
            optimizer.step()
            losses.append(value.item())
            if progress * _REPORTS >= reports:
                print(f"{stage}: step {len(losses)}, loss {_mean(losses[reported:]):.4g}", flush=True)
                reported, reports = len(losses), reports + 1
        ends = max(1, len(losses) // 50)
        self.record(stage, _mean(losses[:ends]), _mean(losses[-ends:]), len(losses), time.process_time() - began_s)

    def record(self, stage: str, first_loss: float, last_loss: float, steps: int, cpu_s: float) -> None:
        """Reports a stage. Only a learner that does without `fit` need call it."""
        self.stages[stage] = {
            "first_loss": first_loss,
            "last_loss": last_loss,
            "steps": steps,
            "core_minutes": round(cpu_s / 60, 2),
        }
        print(f"{stage}: loss {first_loss:.4g} to {last_loss:.4g} in {steps} steps and {cpu_s:.0f} core-s", flush=True)

    def predict(self, function: Callable[[Batch], Any], samples: Batch, size: int = 8) -> Tensor:
        """`function` of all the samples, a few at a time on the device, joined on the CPU."""
        with torch.no_grad():
            starts = range(0, data.count(samples), size)
            parts = ({name: values[start : start + size] for name, values in samples.items()} for start in starts)
            return torch.cat([function(self._on_device(part)).cpu() for part in parts])

    def _on_device(self, batch: Batch) -> Batch:
        return {name: values.to(self.device) for name, values in batch.items()}

    def _schedule(self, steps: int, share: float) -> Iterator[float]:
        """The part of the stage that is done before each step."""
        if self.check or self.options.minutes is None:
            steps = _CHECK_STEPS if self.check else math.ceil(steps * self.options.steps)
            yield from (step / steps for step in range(steps))
            return
        began_s, progress = time.monotonic(), 0.0
        while progress < 1:
            yield progress
            progress = (time.monotonic() - began_s) / (60 * self.options.minutes * share)


def _device(name: str) -> torch.device:
    """Tried now, and not after the data has been made."""
    try:
        return torch.zeros(1, device=name).device
    except (AssertionError, RuntimeError) as error:
        raise echolux.InputError(f"--device {name}: {str(error).splitlines()[0]}") from error


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)
