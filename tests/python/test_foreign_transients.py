import pickle

import numpy as np
import pytest

import echolux
import studio

C = 299_792_458
FREQUENCY_HZ = 40e6
IDEAL = {"type": "itof", "frequencies_hz": [FREQUENCY_HZ], "phases": 4}


def phasors(transient):
    raw = echolux.Camera(IDEAL).capture(transient, fields=["raw_clean"])["raw_clean"]
    return (raw[0] - raw[2]) / 2 + 1j * (raw[3] - raw[1]) / 2


def phasors_of(histogram, paths_m):
    return histogram @ np.exp(2j * np.pi * FREQUENCY_HZ * paths_m / C)


def two_returns(rows=6, columns=8):
    """A spike in bin 200 + column, and a tail after it."""
    bins = np.arange(600) - 200 - np.arange(columns)[:, None]
    return np.tile(np.where(bins == 0, 0.04, 2e-4 * (bins > 10) * np.exp(-np.abs(bins) / 90)), (rows, 1, 1))


def test_a_dense_histogram_keeps_its_phasors_and_survives_a_file(tmp_path):
    histogram = two_returns()
    transient = echolux.from_histogram(histogram[..., None], 0.015, start_m=1, fov_x_deg=60)
    paths_m = 1 + 0.015 * (np.arange(600) + 0.5)
    np.testing.assert_allclose(phasors(transient), phasors_of(histogram, paths_m), rtol=1e-3)
    np.testing.assert_allclose(transient.range_m[0], paths_m[200:208] / 2, rtol=1e-6)
    transient.save(tmp_path / "t.h5")
    np.testing.assert_allclose(phasors(echolux.load(tmp_path / "t.h5")), phasors(transient), rtol=1e-3)


def test_our_own_histogram_comes_back():
    rendered = echolux.render(studio.room(), spp=4)
    histogram = rendered.histogram(0.015)
    copy = echolux.from_histogram(histogram, 0.015, fov_x_deg=70, range_m=rendered.range_m)
    half_bin_rad = np.pi * FREQUENCY_HZ * 0.015 / C
    assert (np.abs(phasors(copy) - phasors(rendered)) / histogram.sum(axis=-1)).max() < 1.2 * half_bin_rad
    assert abs(np.angle(phasors(copy) / phasors(rendered)).mean()) < 0.1 * half_bin_rad


def test_a_depth_image_of_a_wall_follows_the_inverse_square_and_cosine_laws():
    z_m = np.full((30, 40), 2.0)
    z_m[0, 0] = np.nan
    transient = echolux.from_depth(z_m=z_m, albedo=0.6, intrinsics=[[30, 0, 20], [0, 32, 14], [0, 0, 1]])
    rows, columns = np.indices(z_m.shape)
    range_m = 2 * np.sqrt(1 + ((columns - 20) / 30) ** 2 + ((rows - 14) / 32) ** 2)
    expected = 0.6 * (2 / range_m) / (np.pi * range_m**2) * np.exp(4j * np.pi * FREQUENCY_HZ * range_m / C)
    expected[0, 0] = 0
    np.testing.assert_allclose(phasors(transient), expected, atol=2e-6)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"z_m": np.full((4, 4), 2500), "fov_x_deg": 60}, "millimetres"),
        ({"z_m": np.ones((4, 4)), "albedo": np.full((4, 4, 3), 128), "fov_x_deg": 60}, "divide an 8-bit image"),
        ({"z_m": np.ones((4, 4)), "albedo": np.ones((4, 5)), "fov_x_deg": 60}, "differ in size"),
        ({"z_m": np.ones((4, 4))}, "give either fov_x_deg"),
        ({"fov_x_deg": 60}, "give either range_m or z_m"),
    ],
)
def test_bad_depth_images_are_refused(arguments, cause):
    with pytest.raises(echolux.InputError, match=cause):
        echolux.from_depth(**arguments)


def flat_scene(histogram):
    indices = tuple(axis[::-1] for axis in np.nonzero(histogram))
    range_m = np.tile((200 + np.arange(8)) * 50e-12 * C / 2, (6, 1))
    camera = {"dimx": 8, "dimy": 6, "dimt": np.int64(600), "exp": 50.0}
    return {
        "cam": camera,
        "prop_idx": indices,
        "prop_s": histogram[indices],
        "depth_true": np.kron(range_m, np.ones((4, 4))),
    }


@pytest.mark.parametrize("protocol", [0, 2, 4, 5])
@pytest.mark.parametrize("is_dynamic", [False, True])
def test_flats_pickles_keep_their_phases(tmp_path, protocol, is_dynamic):
    histogram = 1e6 * two_returns()
    scene = flat_scene(histogram)
    if is_dynamic:
        other = flat_scene(np.roll(histogram, 30, axis=-1))
        scene |= {key: [other[key]] * 4 + [scene[key]] + [other[key]] * 4 for key in ("prop_idx", "prop_s")}
    (tmp_path / "scene").write_bytes(pickle.dumps(scene, protocol))
    transient = echolux.from_flat(tmp_path / "scene")
    ratio = phasors(transient) / phasors_of(histogram, np.arange(600) * 50e-12 * C)
    np.testing.assert_allclose(ratio, np.abs(ratio).mean(), rtol=1e-3)
    np.testing.assert_allclose(transient.range_m, scene["depth_true"][::4, ::4], rtol=1e-6)
    assert 0.1 < np.median(transient.albedo) < 0.9


class MakesAFile:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_with_anything_else_is_refused_unexecuted(tmp_path):
    scene, marker = flat_scene(two_returns()), tmp_path / "marker"
    cases = [
        (pickle.dumps(scene | {"program": MakesAFile(marker)}), "only arrays and plain containers"),
        (pickle.dumps(scene | {"program": np.array([None])}), "only numbers and text"),
        (pickle.dumps(scene)[:-40], "cannot be read"),
        (pickle.dumps({"cam": {}}), "is not a FLAT transient"),
    ]
    for content, cause in cases:
        (tmp_path / "scene").write_bytes(content)
        with pytest.raises(echolux.InputError, match=cause):
            echolux.from_flat(tmp_path / "scene")
    assert not marker.exists()
