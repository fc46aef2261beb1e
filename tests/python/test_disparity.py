"""Refocusing, classical depth and its metrics, against closed forms and the HCI benchmark."""

import numpy as np
import pytest

import echolux
from echolux import light_field
from light_fields import layers, pattern

INNER = np.s_[12:-12, 12:-12]


@pytest.mark.parametrize("seed", range(6))
def test_a_phase_shift_is_right_to_a_hundredth_of_a_pixel(seed):
    draw = np.random.default_rng(seed)
    y, x = np.mgrid[: draw.integers(40, 90), : draw.integers(40, 90)].astype(float)
    row, column, disparity_px = *draw.choice([0, 1, 3, 4], 2), draw.uniform(-2, 2)
    views = np.zeros((5, 5, *x.shape, 3))
    views[row, column] = 25 * pattern(x, y, seed)

    x, y = x - disparity_px * (column - 2), y - disparity_px * (row - 2)
    error = light_field.refocus(views, disparity_px) - pattern(x, y, seed)
    per_px = np.stack([pattern(x + 1e-3, y, seed), pattern(x, y + 1e-3, seed)]) - pattern(x, y, seed)
    error, per_px = error[INNER].ravel(), 1e3 * per_px[:, 12:-12, 12:-12].reshape(2, -1).T
    assert np.abs(np.linalg.lstsq(per_px, error, rcond=None)[0]).max() < 1e-3
    assert np.abs(error).mean() < 0.01 * np.abs(per_px).mean()


def test_a_shift_by_whole_pixels_is_exact_at_every_size():
    """The sizes mix the transform's steps of 2, 3, 4 and 5 in many ways."""
    for height in [*range(5, 130, 4), 230, 380, 700]:
        views = np.zeros((3, 3, height, 37, 3), np.float32)
        views[2, 2] = np.random.default_rng(height).random(views.shape[2:])
        np.testing.assert_allclose(light_field.refocus(9 * views, 2)[2:, 2:], views[2, 2, :-2, :-2], atol=1e-5)


def test_nothing_wraps_round_the_edges():
    views = np.zeros((3, 3, 40, 40, 3))
    views[:, :, 30:, 30:] = 1
    stack = light_field.refocus(views, [-6.5, 0, 3.25, 9])
    assert np.abs(stack[:, :8]).max() < 0.01 and np.abs(stack[:, :, :8]).max() < 0.01
    assert light_field.refocus(np.ones((3, 5, 1, 2, 3)), [50.3]) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("focused", [0, 4, 9])
def test_a_plane_is_sharpest_in_the_slice_focused_on_it(focused):
    planes_px = np.linspace(0.28248, 0.02018, 10)
    views, _ = layers(planes_px[focused])
    stack = light_field.refocus(views, planes_px)
    assert np.argmax([np.square(np.diff(picture[INNER], axis=1)).mean() for picture in stack]) == focused
    assert stack[focused][INNER] == pytest.approx(views[4, 4][INNER], abs=2e-3)


@pytest.mark.parametrize(
    ("disparity_px", "grid"), [(0.03, (9, 9)), (-1.37, (5, 7)), (2.6, (3, 3)), (0.44, (1, 7)), (-0.8, (5, 1))]
)
def test_a_walls_disparity_is_found(disparity_px, grid):
    found_px = light_field.estimate_disparity(layers(disparity_px, grid=grid)[0])
    assert found_px[INNER] == pytest.approx(disparity_px, abs=0.03)


@pytest.fixture(scope="module")
def disc():
    return layers(-0.9, 1.23, size=(72, 64))


@pytest.mark.parametrize("cost", ["sad", "grad", "census", "zncc"])
def test_each_cost_finds_a_disc_before_a_wall(disc, cost):
    views, true_px = disc
    found_px = light_field.estimate_disparity(views, costs={cost: 1}, disparity_px=[-2, 2])
    assert light_field.score_disparity(found_px, true_px, border_px=0)["badpix_0.07"] < 4


def test_neither_exposure_nor_threads_change_the_result(disc):
    found_px = light_field.estimate_disparity(disc[0])
    echolux.set_threads(1)
    try:
        assert np.array_equal(light_field.estimate_disparity(disc[0] / 64), found_px)
    finally:
        echolux.set_threads(0)


def test_census_and_zncc_bear_vignetting_and_sad_does_not():
    views, true_px = layers(0.52)
    steps = np.arange(-4, 5)
    gains = 1 - (steps[:, None] ** 2 + steps**2) / 64
    features = light_field.cost_features(views * gains[..., None, None, None], disparity_px=[-1, 2])
    assert len(features) == 65 and "group4/0.75*census+0.25*sad" in features
    errors = {cost: np.abs(features[f"all/{cost}"] - true_px)[INNER].mean() for cost in ("sad", "census", "zncc")}
    assert max(errors["census"], errors["zncc"]) < 0.01 < 0.03 < errors["sad"]


def test_one_group_sees_behind_an_edge_that_blinds_the_opposite_one():
    views, _ = layers(-3.1, 3.2, grid=(5, 5), size=(72, 64))
    features = light_field.cost_features(views, aggregation_radius_px=1)
    # Cameras to the right see round the disc's right edge.
    errors = [np.abs(features[f"group{group}/sad"][29:36, 54:56] + 3.1).mean() for group in (1, 3)]
    assert errors[0] < 0.05 < 0.5 < errors[1]


def test_views_without_a_picture_give_finite_disparity():
    for views in np.zeros((3, 3, 1, 1, 3)), np.full((3, 3, 9, 20, 3), np.nan), np.full((1, 3, 5, 5, 3), np.inf):
        assert np.isfinite(light_field.estimate_disparity(views)).all()


def test_the_weighted_median_is_the_median_where_colours_are_equal():
    values = np.random.default_rng(0).normal(size=(9, 37)).astype(np.float32)
    windows = np.lib.stride_tricks.sliding_window_view(values, (5, 5))
    medians = light_field.weighted_median(values, np.ones((3, 3, 9, 37, 3)), 2)
    assert np.array_equal(medians[2:-2, 2:-2], np.median(windows, (2, 3)))


def test_the_weighted_median_keeps_a_thin_line_and_fills_holes():
    views, true_px = np.full((3, 3, 20, 20, 3), 0.1), np.zeros((20, 20))
    views[:, :, :, 7], true_px[:, 7] = 0.9, 2
    spoilt_px = true_px.copy()
    spoilt_px[3, 7], spoilt_px[10, 7], spoilt_px[12, 12] = np.nan, 0, 50
    assert np.array_equal(light_field.weighted_median(spoilt_px, views), true_px)


def test_the_metrics_follow_their_definitions():
    true_px = np.zeros((40, 40))
    predicted_px = np.full((40, 40), 9.0)
    predicted_px[15:25, 15:25] = np.array([0.005, 0.005, -0.02, 0.02, 0.02, 0.05, -0.05, 0.1, 0.1, np.nan])
    scores = light_field.score_disparity(predicted_px, true_px)
    expected = {"pixels": 100, "coverage": 0.9, "badpix_0.07": 30, "badpix_0.03": 50, "badpix_0.01": 80, "q25": 2}
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    assert scores["mse_x100"] == pytest.approx(100 * np.nanmean(predicted_px[15:25, 15:25] ** 2))
    assert light_field.score_disparity(predicted_px, true_px, valid=predicted_px == 0.005)["badpix_0.01"] == 0

    # Scharr's kernel spans two pixels, so twice over it gives four times the second derivative.
    y, x = np.mgrid[:40, :40]
    bowl = light_field.score_disparity(1e-3 * x**2 + 2e-3 * x * y, true_px)
    assert bowl["bumpiness"] == pytest.approx(100 * 4 * np.sqrt(3 * 2e-3**2), rel=1e-3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda views: light_field.refocus(views[0], 0), "rows, columns"),
        (lambda views: light_field.refocus(views[:2], 0), "odd"),
        (lambda views: light_field.refocus(views[..., :2], 0), "height, width, 3"),
        (lambda views: light_field.refocus(views, np.nan), "nan px"),
        (lambda views: light_field.estimate_disparity(views[:1, :1]), "three views"),
        (lambda views: light_field.estimate_disparity(views, cost={}), "costs"),
        (lambda views: light_field.estimate_disparity(views, costs={"sad": 0}), "above 0"),
        (lambda views: light_field.weighted_median(np.zeros((2, 2)), views), "size"),
        (lambda views: light_field.score_disparity(np.zeros((2, 3)), np.zeros((3, 2))), "size"),
    ],
)
def test_bad_arguments_are_refused(call, cause):
    with pytest.raises(echolux.InputError, match=cause):
        call(np.zeros((3, 3, 8, 8, 3)))


def test_antinous_is_matched_as_well_as_the_benchmarks_classical_entries(data):
    scene = light_field.load_views(data / "hci/antinous_crop")
    assert (
        light_field.score_disparity(light_field.estimate_disparity(scene["views"]), scene["disparity_px"])[
            "badpix_0.07"
        ]
        < 10
    )


def test_a_real_lytro_picture_gives_a_clean_map(data):
    """A lizard's head stands before straw."""
    found_px = light_field.estimate_disparity(light_field.load_views(data / "lytro-views")["views"])
    assert found_px[20:55, 40:120].min() > found_px[100:, :].max() + 0.3
    assert np.mean(np.abs(np.diff(found_px)) > 0.1) < 0.02
