"""Time to equal range error, Echolux beside mitransient, on two threads. docs/performance.md has the method.

ECHOLUX_DATA=... .venv/bin/python benchmarks/renderer.py [SCENE...] [--plot PNG]
"""

import argparse
import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import h5py
import matplotlib.pyplot as plt
import numpy as np

from command_cost import run_measured
from mitransient_peer import Peer, Settings
from render_error import (
    COLUMNS,
    FREQUENCIES_HZ,
    ROWS,
    Floats,
    Phasors,
    errors_mm,
    pixel_phasors,
    reference,
    render,
    write_scenes,
)

USUAL_HZ = FREQUENCIES_HZ[:3]
PEER_SAMPLES = [16, 64, 256]
OUR_RUNS = {
    "--noise-mm 16": "--noise-mm 16",
    "--noise-mm 8": "--noise-mm 8",
    "default": "",
    "--unbiased": "--unbiased --spp 64",
}


@dataclass
class Run:
    seconds: float
    errors: Floats  # mm, [pixel, frequency]

    def statistic(self, name: str) -> Floats:
        return np.asarray(self.errors.mean(0) if name == "mean" else np.percentile(self.errors, 99, axis=0))


def numbers(values: Floats, digits: int = 2) -> str:
    return " / ".join(f"{value:.{digits}f}" for value in values)


def run_peer(peer: Peer, settings: Settings, samples: int, truth: Phasors | None) -> Run:
    """Without a truth in its own materials, its error is its noise alone, from a second seed."""
    seconds, film = peer.render(settings, samples, samples, USUAL_HZ)
    if truth is not None:
        return Run(seconds, errors_mm(film[ROWS, COLUMNS], truth))
    again_s, again = peer.render(settings, samples, samples + 1, USUAL_HZ)
    return Run(min(seconds, again_s), errors_mm(film[ROWS, COLUMNS], again[ROWS, COLUMNS]) / np.sqrt(2))


def best_settings(peer: Peer, truth: Phasors | None) -> Settings:
    """The roulette depth, then the sampler, with the least time for a given error."""

    def cost(settings: Settings) -> float:
        run = run_peer(peer, settings, 25 if settings.sampler == "orthogonal" else 16, truth)
        return float(run.seconds * np.prod(run.statistic("mean")) ** (2 / 3))

    best = min((Settings(sampler="multijitter", roulette_depth=depth) for depth in (1, 2, 3, 5)), key=cost)
    best = min(
        (replace(best, sampler=name) for name in ("stratified", "multijitter", "orthogonal", "ldsampler")), key=cost
    )
    phasor_s, transient_s = (
        peer.render(replace(best, film=film), 16, 0, USUAL_HZ)[0] for film in ("phasor_hdr_film", "transient_hdr_film")
    )
    print(f"  mitransient is best with {best}")
    print(f"  at 16 samples its phasor film takes {phasor_s:.1f} s, its transient film {transient_s:.1f} s")
    return best


def fit_curve(runs: list[Run], statistic: str) -> Floats:
    """Slope and intercept of log error against log seconds, for each frequency."""
    return np.asarray(
        np.polyfit(np.log([run.seconds for run in runs]), np.log([run.statistic(statistic) for run in runs]), 1)
    )


def speed_up(ours: Run, peer_runs: list[Run], statistic: str) -> Floats:
    slope, intercept = fit_curve(peer_runs, statistic)
    return np.asarray(np.exp((np.log(ours.statistic(statistic)[:3]) - intercept) / slope) / ours.seconds)


def report_agreement(peer: Peer, settings: Settings, truth: Phasors) -> None:
    """Monte Carlo error has no mean, so the mean ratio of the phasors is 1 within a few standard errors."""
    found = peer.render(settings, 64, 7, FREQUENCIES_HZ)[1][ROWS, COLUMNS]
    seen = truth[:, 0] != 0
    difference = (found[seen] - truth[seen]) / truth[seen] * np.abs(truth[seen] / truth[seen, :1])
    standard_error = difference.std(0) / np.sqrt(seen.sum())
    print(f"  mitransient's phasors less ours, mean: {numbers(100 * np.abs(difference.mean(0)), 3)} %,")
    print(f"    which is {numbers(np.abs(difference.mean(0)) / standard_error, 1)} standard errors")
    print(f"  mitransient at 64 samples, all frequencies: mean {numbers(errors_mm(found, truth).mean(0))} mm")


def benchmark(scene: Path) -> tuple[dict[str, Run], list[Run]]:
    truth, truth_error_mm = reference(scene)
    print(f"{scene.stem}: the reference's own mean error is {numbers(truth_error_mm)} mm")
    ours = {}
    for name, options in OUR_RUNS.items():
        seconds, memory_mb, output = render(scene, options)
        run = ours[name] = Run(seconds, errors_mm(pixel_phasors("stored", output), truth))
        with h5py.File(output) as file:
            estimate_mm, file_mb = file.attrs["noise_mm"], output.stat().st_size / 1e6
        print(f"  {name}: {seconds:.2f} s, {memory_mb:.0f} MB, file {file_mb:.1f} MB, says {numbers(estimate_mm)} mm")
        print(f"    mean {numbers(run.statistic('mean'))} mm, 99th percentile {numbers(run.statistic('p99'), 1)} mm")

    peer = Peer(scene)
    peer_truth = None if scene.stem == "glossy" else truth
    settings = best_settings(peer, peer_truth)
    counts = [25, 121, 289] if settings.sampler == "orthogonal" else PEER_SAMPLES  # it needs squares of primes
    peer_runs = [run_peer(peer, settings, samples, peer_truth) for samples in counts]
    for samples, run in zip(counts, peer_runs, strict=True):
        print(f"  mitransient, {samples} samples: {run.seconds:.1f} s, mean {numbers(run.statistic('mean'))} mm")
    print(f"  its error goes as seconds to the power {numbers(fit_curve(peer_runs, 'mean')[0])}")
    if peer_truth is not None:
        report_agreement(peer, settings, peer_truth)
    for name, statistic in (("default", "mean"), ("default", "p99"), ("--unbiased", "mean")):
        ratios = speed_up(ours[name], peer_runs, statistic)
        print(f"  {name} reaches its {statistic} error {numbers(ratios, 1)} times sooner")
    if scene.stem == "staircase":
        memory_mb = run_measured(sys.executable, Path(__file__).with_name("mitransient_peer.py"), scene).peak_mb
        print(f"  mitransient's transient film at 1000 bins: {memory_mb:.0f} MB peak")
    return ours, peer_runs


def plot(results: dict[str, tuple[dict[str, Run], list[Run]]], path: Path) -> None:
    figure, axes = plt.subplots(
        1, len(results), figsize=(3.6 * len(results), 3.2), sharey=True, squeeze=False, layout="constrained"
    )
    for axis, (name, (ours, peer_runs)) in zip(axes[0], results.items(), strict=True):
        shared = [run for label, run in ours.items() if label != "--unbiased"]
        for label, runs, color in (
            ("Echolux", shared, "C0"),
            ("Echolux --unbiased", [ours["--unbiased"]], "C2"),
            ("mitransient", peer_runs, "C1"),
        ):
            axis.loglog(
                [run.seconds for run in runs],
                [run.statistic("mean")[1] for run in runs],
                "o-",
                color=color,
                label=label,
            )
        default, last = ours["default"], peer_runs[-1]
        ratio, error_mm = speed_up(default, peer_runs, "mean")[1], default.statistic("mean")[1]
        axis.loglog(
            [last.seconds, ratio * default.seconds], [last.statistic("mean")[1], error_mm], "C1--", label="extrapolated"
        )
        axis.annotate(
            "",
            (default.seconds, error_mm),
            (ratio * default.seconds, error_mm),
            arrowprops={"arrowstyle": "<->", "color": "grey"},
        )
        axis.text(np.sqrt(ratio) * default.seconds, 1.08 * error_mm, f"{ratio:.0f}x", ha="center")
        axis.set(title=name, xlabel="wall time on two cores (s)")
        axis.grid(alpha=0.3)
    axes[0, 0].set(ylabel="mean range error at 80 MHz (mm)")
    axes[0, 0].legend(fontsize="small")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", help="staircase, cornell or glossy; all by default")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    if "ECHOLUX_DATA" not in os.environ:
        sys.exit("Skipped: ECHOLUX_DATA is unset.")
    scenes = write_scenes()
    print(f"Figures are for {numbers(np.array(FREQUENCIES_HZ) / 1e6, 0)} MHz.")
    results = {name: benchmark(scenes[name]) for name in arguments.scenes or scenes}
    if arguments.plot:
        plot(results, arguments.plot)


if __name__ == "__main__":
    main()
