"""Jeon et al.'s two random forests: one ranks the matching costs, and one regresses disparity from the best of them.

They are trained three times, on clean views, on views with Gaussian noise and on views that went through the lenslet
camera, and are always tested on the last.
"""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.inspection import permutation_importance

from common.job import Job, Result
from common.light_fields import rooms
from common.pictures import Panel, grid, spread
from echolux import light_field

Array = NDArray[Any]

PRESET = "lytro-f01"  # whose outer views are badly vignetted, which is what the forests are to learn
MATCHING = {"disparity_px": [-0.6, 1.4], "aggregation_radius_px": 4}
KEPT_COSTS = 11
BAD_PX = 0.07
MOST_CORRECTION_PX = 0.3  # a forest averages, so a few gross errors would spoil a whole leaf
TRAINING_ROOMS, PIXELS_PER_ROOM = 60, 1500
BORDER_PX = 4


@dataclass
class Pixels:
    features_px: Array
    """(pixel, cost): the disparity that each cost chose."""
    true_px: Array

    def best_cost(self) -> int:
        return int(np.argmin((np.abs(self.features_px - self.true_px[:, None]) > BAD_PX).mean(0)))


def features_of(views: Array) -> tuple[list[str], Array]:
    features = light_field.cost_features(views, **MATCHING)
    return list(features), np.stack(list(features.values()), -1)


def training_pixels(job: Job) -> dict[str, Pixels]:
    """The same pixels, room after room, from each kind of views. The Gaussian noise is as strong as the camera's."""
    train, draw = rooms(job, "train", preset=PRESET), np.random.default_rng(job.options.seed)
    features: dict[str, list[Array]] = {"clean": [], "Gaussian noise": [], "full pipeline": []}
    true_px = []
    for index in range(min(len(train), round(TRAINING_ROOMS * job.options.scenes))):
        sample = train.sample(index, fields="views,views_clean,disparity_px,valid")
        clean, real = sample["views_clean"], sample["views"]
        deviation = 1.4826 * np.median(np.abs(real - clean)[..., ::4, ::4, :])
        noisy = clean + deviation * draw.standard_normal(clean.shape, np.float32)
        chosen = draw.permutation(np.argwhere(sample["valid"]))[:PIXELS_PER_ROOM].T
        true_px.append(sample["disparity_px"][tuple(chosen)])
        for found, views in zip(features.values(), (clean, noisy, real), strict=True):
            found.append(features_of(views)[1][tuple(chosen)])
    return {name: Pixels(np.concatenate(found), np.concatenate(true_px)) for name, found in features.items()}


class Forests:
    """Both see disparities relative to the best single cost's, so that one tree serves all depths."""

    def __init__(self, job: Job, name: str, pixels: Pixels) -> None:
        began_s = time.process_time()
        self.origin = pixels.best_cost()
        inputs = self.relative(pixels.features_px)
        corrections_px = (pixels.true_px - inputs[:, self.origin]).clip(-MOST_CORRECTION_PX, MOST_CORRECTION_PX)
        trees = 4 if job.check else max(1, round(40 * job.options.steps))
        settings = {"n_estimators": trees, "min_samples_leaf": 20, "max_samples": 0.3, "random_state": job.options.seed}

        # The costs are ranked on rooms that the first forest has not seen.
        classes, split = np.round(corrections_px / BAD_PX), 2 * len(inputs) // 3
        ranker = RandomForestClassifier(**settings).fit(inputs[:split], classes[:split])
        ranking = permutation_importance(
            ranker, inputs[split::3], classes[split::3], n_repeats=1, random_state=job.options.seed
        )
        self.kept = np.argsort(-ranking.importances_mean, kind="stable")[:KEPT_COSTS]

        self.regressor = RandomForestRegressor(max_features=0.4, **settings).fit(inputs[:, self.kept], corrections_px)
        left_px = corrections_px - self.regressor.predict(inputs[:, self.kept])
        job.record(name, np.mean(corrections_px**2), np.mean(left_px**2), trees, time.process_time() - began_s)

    def relative(self, features_px: Array) -> Array:
        inputs: Array = features_px - features_px[:, [self.origin]]
        inputs[:, self.origin] = features_px[:, self.origin]
        return inputs

    def predict(self, features_px: Array) -> Array:
        inputs = self.relative(features_px.reshape(-1, features_px.shape[-1]))
        disparity_px: Array = inputs[:, self.origin] + self.regressor.predict(inputs[:, self.kept])
        return disparity_px.reshape(features_px.shape[:-1])


def run(job: Job) -> Result:
    training = training_pixels(job)
    forests = {name: Forests(job, name, pixels) for name, pixels in training.items()}
    full, test = forests["full pipeline"], rooms(job, job.split, preset=PRESET)
    scores: dict[str, list[dict[str, float]]] = {}
    rows = []
    for index in range(len(test)):
        sample = test.sample(index, fields="views,disparity_px,valid,decoded_disparity_px")
        views, true_px = sample["views"], sample["disparity_px"]
        names, features_px = features_of(views)
        found = {"best single cost": features_px[..., full.origin]}
        found |= {f"forests, {name}": model.predict(features_px) for name, model in forests.items()}
        found = {name: light_field.weighted_median(values, views) for name, values in found.items()}
        for name, values in (found | {"classical decoder": sample["decoded_disparity_px"]}).items():
            scores.setdefault(name, []).append(light_field.score_disparity(values, true_px, sample["valid"], BORDER_PX))
        if index in spread(len(test)):
            centre = Panel("Centre view", views[len(views) // 2, len(views) // 2] ** (1 / 2.2))
            maps = (found | {"truth": true_px}).items()
            rows.append(
                [
                    centre,
                    *(Panel(name[0].upper() + name[1:], values, (-0.5, 1), "turbo", "px") for name, values in maps),
                ]
            )

    print(f"The best single cost is {names[full.origin]}. Kept: {', '.join(names[cost] for cost in full.kept)}")
    metrics = "badpix_0.07", "badpix_0.03", "mse_x100"
    table = {
        name: {metric: float(np.mean([one[metric] for one in each])) for metric in metrics}
        for name, each in scores.items()
    }
    errors = (table[name]["badpix_0.07"] for name in ("forests, full pipeline", "best single cost"))
    return Result(next(errors), next(errors), "BadPix 0.07, in percent", table, grid(rows))
