"""Trains a small reference model on Echolux's data, and scores it beside its baseline on scenes it has not seen.

The last line printed is JSON, with `model_error` and `baseline_error`. docs/learning.md has the results.
"""

import argparse
import importlib
import json
import math
import sys
from pathlib import Path

import echolux

MODELS = {
    "mrm": "FLAT's multipath and noise module, trained through LF2",
    "mom-mrm": "FLAT's motion module, then MRM, on moving scenes",
    "deeptof": "multipath correction from depth alone, at 20 MHz",
    "fisher": "coding functions learned with Fisher information, written as camera files",
    "lf-forest": "light-field disparity by two random forests over matching costs",
    "ddff": "depth from a focal stack",
    "tof2net": "floor calibration and bed localisation from a 160x120 ToF camera",
    "fusenet": "RGB-D segmentation with two encoders",
    "flownet": "optical flow, in simple and correlation forms",
    "poselstm": "the camera's pose in one room",
}

# Factors on each model's own sizes.
SIZES = {
    "small": {"scenes": 1, "width": 1, "batch": 1, "steps": 1},
    "large": {"scenes": 8, "width": 3, "batch": 4, "steps": 20},
}


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not above 0")
    return float(text)


def parse(arguments: list[str] | None) -> argparse.Namespace:
    here = Path(__file__).parent
    models = "models:\n" + "\n".join(f"  {name:<10} {purpose}" for name, purpose in MODELS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=models, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("model", type=str.lower, choices=MODELS, metavar="MODEL", help="one of the models below")
    add("--minutes", type=positive, help="train for this long in all, in place of a fixed number of steps")
    add("--size", choices=SIZES, default="small", help="small (the default) suits two cores, and large a GPU")
    for name, what in [("scenes", "scenes"), ("width", "channels"), ("batch", "batch size"), ("steps", "steps")]:
        add(f"--{name}", type=positive, metavar="X", help=f"X times the small size's {what}")
    add("--device", help="as PyTorch names it; by default cuda if there is one, and else cpu")
    add("--seed", type=int, default=0, help="of the weights and the batches; the scenes stay the same")
    add("--split", choices=["test", "val"], default="test", help="the scenes to score on; tune on val")
    add("--data", type=Path, default=here / "data", help="where datasets are kept (examples/data)")
    add("--output", type=Path, default=here / "output", help="for the picture and the weights (examples/output)")
    add("--resume", action="store_true", help="take each stage's weights from the output folder, if they are there")
    add("--check", action="store_true", help="only fit one batch of a tiny dataset, to see the loss fall")
    options = parser.parse_args(arguments)
    for name, factor in SIZES[options.size].items():
        setattr(options, name, getattr(options, name) or factor)
    return options


def main(arguments: list[str] | None = None) -> None:
    options = parse(arguments)
    from common.job import Job  # after --help, since PyTorch is slow to load

    job = Job(options)
    result = importlib.import_module("learners." + options.model.replace("-", "_")).run(job)
    picture = job.output / f"{options.model}.png"
    result.picture.savefig(picture)
    for method, scores in result.table.items():
        print(f"{method:<28}", "  ".join(f"{name} {score:<8.4g}" for name, score in scores.items()))
    summary = {
        "model": options.model,
        "model_error": float(result.model_error),
        "baseline_error": float(result.baseline_error),
        "error": result.error,
        "table": result.table,
        "stages": job.stages,
        "picture": str(picture),
    }
    print(json.dumps(summary, default=float))


if __name__ == "__main__":
    try:
        main()
    except echolux.InputError as error:
        print(f"train.py: {error}", file=sys.stderr)
        sys.exit(2)
