"""export, preview and info."""

import h5py
import numpy as np
import OpenEXR
import pytest
from PIL import Image

import studio


@pytest.fixture(scope="module")
def dataset(cli, transients, small_camera, tmp_path_factory):
    path = tmp_path_factory.mktemp("dataset") / "train.h5"
    cli("simulate", transients, "--camera", small_camera, "-o", path)
    return path


def test_the_dense_histogram_gives_the_cameras_channels(cli, transients, tmp_path):
    camera = studio.save(tmp_path / "ideal.yaml", {"type": "itof", "frequencies_hz": [30e6], "phases": 4})
    cli("simulate", transients / "a.h5", "--camera", camera, "-o", tmp_path / "raw.h5")
    cli("export", transients / "a.h5", "--bin-width-m", 0.02, "-o", tmp_path / "dense.h5")
    with h5py.File(tmp_path / "dense.h5") as file:
        histogram, bin_width_m = file["histogram"][()], file.attrs["bin_width_m"]
    turns = (np.arange(histogram.shape[2]) + 0.5) * bin_width_m * 30e6 / 299_792_458
    channels = np.einsum("ywb,kb->kyw", histogram, np.cos(2 * np.pi * (turns + np.arange(4)[:, None] / 4)))
    raw = studio.read(tmp_path / "raw.h5")["raw"][0]
    assert studio.rms(channels - raw) < 0.005 * studio.rms(raw)


def test_openexr_holds_the_same_bins(cli, transients, tmp_path):
    for name in ("dense.h5", "dense.EXR"):
        cli("export", transients / "a.h5", "--bin-width-m", 0.25, "--bins", 40, "-o", tmp_path / name)
    dense = studio.read(tmp_path / "dense.h5")
    with OpenEXR.File(str(tmp_path / "dense.EXR"), separate_channels=True) as file:
        channels = {name: channel.pixels for name, channel in file.channels().items()}
    np.testing.assert_array_equal(channels.pop("range_m"), dense["range_m"])
    np.testing.assert_array_equal(np.stack([channels[name] for name in sorted(channels)], -1), dense["histogram"])
    assert dense["histogram"].any()


def test_previews_show_the_chosen_sample_and_pixels(cli, dataset, transients, tmp_path):
    def picture(*arguments):
        cli("preview", *arguments, "-o", tmp_path / "sheet.png")
        return np.asarray(Image.open(tmp_path / "sheet.png"))

    for usual, chosen in [
        (picture(dataset), picture(dataset, "--sample", 1)),
        (picture(transients / "a.h5"), picture(transients / "a.h5", "--pixel", "3,4", "--pixel", "90,70")),
    ]:
        assert usual.shape == chosen.shape
        assert (usual != 255).any(axis=2).mean() > 0.4
        assert (usual != chosen).any(axis=2).mean() > 0.005
    assert "has no sample 3" in cli.refuses("preview", dataset, "--sample", 3, "-o", tmp_path / "no.png")
    assert "outside the image" in cli.refuses(
        "preview", transients / "a.h5", "--pixel", "100,0", "-o", tmp_path / "no.png"
    )


def test_info_describes_each_kind_of_file(cli, dataset, transients, small_camera, tmp_path):
    for subject, words in [
        (transients / "a.h5", ["Echolux transient", "100x80", "MHz", "render noise", "lost energy"]),
        (dataset, ["Echolux dataset", "3x9x80x100", "int16", "channels/time_s"]),
        (small_camera, ["120"]),
        ("Kinect2", ["assumed"]),
        ("default", ["an augmentation", "albedo_scale"]),
        (studio.save(tmp_path / "room.yaml", studio.room()), ["a scene", "5 objects"]),
    ]:
        text = cli("info", subject).stdout
        assert all(word in text for word in words), text


def test_a_spads_preview_plots_its_histograms(cli, transients, tmp_path):
    cli("simulate", transients / "a.h5", "--camera", "tmf8820", "--fields", "raw", "-o", tmp_path / "spad.h5")
    cli("preview", tmp_path / "spad.h5", "-o", tmp_path / "spad.png")
    picture = np.asarray(Image.open(tmp_path / "spad.png").convert("RGB"), int)
    is_curve = picture[..., 2] > picture[..., 0] + 100
    assert all(part.any() for row in np.array_split(is_curve, 3) for part in np.array_split(row, 3, axis=1))


def test_info_checks_a_recipe(cli, tmp_path):
    recipe = {"scenes": {"generator": "rooms", "count": 2, "views": 3}, "camera": "kinect2"}
    assert "2 scenes and 6 transients" in cli("info", studio.save(tmp_path / "a.yaml", recipe)).stdout
    assert "sed" in cli.refuses("info", studio.save(tmp_path / "a.yaml", recipe | {"sed": 1}))
