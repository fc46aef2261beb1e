"""Stored files of every version: Echolux and a reader written from docs/formats.md agree on them."""

import json
import shutil

import h5py
import numpy as np
import plain_reader
import pytest
import yaml

import echolux
import recipes
import studio
from damage import FIXTURES

VERSIONS = [1]
IDEAL = {"type": "itof", "frequencies_hz": [20e6, 150e6], "phases": 4}
LABELS = {name: f"labels/{name}" for name in ["range_m", "normal", "albedo", "emitter_shadow", "specular"]}
LABELS |= {"instance": "labels/object", "rgb": "rgb"}


@pytest.fixture(params=[*VERSIONS, "new"], scope="module")
def stored(request, cli, tmp_path_factory):
    """The file of a kind: the kept one of a version, or one that is made now in the same way."""
    if request.param != "new":
        return lambda kind: next(FIXTURES.glob(f"{kind}-{request.param}.*"))
    folder = shutil.copytree(FIXTURES, tmp_path_factory.mktemp("new"), dirs_exist_ok=True)
    for line in (FIXTURES / "README.md").read_text().splitlines():
        if line.startswith("    echolux"):
            cli(*line.split()[1:], cwd=folder)
    return lambda kind: next(folder.glob(f"{kind}-{VERSIONS[-1]}.*"))


def test_the_light_is_as_documented(stored):
    sample = echolux.Camera(IDEAL).capture(echolux.load(stored("transient")))
    with plain_reader.open_file(stored("transient"), "transient") as file:
        for field, direct in [("raw_clean", False), ("raw_direct", True)]:
            phasors = np.array([plain_reader.phasors(file, hz, direct=direct) for hz in IDEAL["frequencies_hz"]])
            expected = (phasors[:, None] * 1j ** np.arange(4)[:, None, None]).real
            np.testing.assert_allclose(sample[field].reshape(expected.shape), expected, atol=2e-6)
    assert np.abs(sample["raw_clean"] - sample["raw_direct"]).max() > 1e-3


def test_the_labels_and_the_lens_are_as_documented(stored):
    sample = echolux.Camera(IDEAL).capture(
        echolux.load(stored("transient")), fields=[*LABELS, "points_m", "nyu40_class", "record"]
    )
    with plain_reader.open_file(stored("transient"), "transient") as file:
        for field, name in LABELS.items():
            np.testing.assert_array_equal(sample[field], file[name], field)
        np.testing.assert_array_equal(sample["nyu40_class"], file["objects/nyu40_class"][()][sample["instance"] - 1])
        np.testing.assert_allclose(sample["world_from_camera"].ravel(), file.attrs["world_from_camera"], atol=1e-7)
        np.testing.assert_allclose(sample["emitter"], file["emitters"][0, :4])
        columns, rows = plain_reader.project(file.attrs["lens"], sample["points_m"])
    np.testing.assert_allclose([rows, columns], np.indices(rows.shape), atol=1e-4)
    np.testing.assert_allclose(sample["points_m"][sample["instance"] == 1, 2], 2, atol=1e-5)  # the wall


def test_the_light_field_is_as_documented(stored):
    fields = ["views_clean", "views_disparity_px", "instance", "normal"]
    sample = echolux.Camera(stored("views-camera")).capture(echolux.load(stored("transient")), fields=fields)
    with plain_reader.open_file(stored("transient"), "transient") as file:
        field = plain_reader.light_field(file)
    np.testing.assert_allclose(sample["views_clean"], np.minimum(field["rgb"], 1), atol=1e-6)
    np.testing.assert_allclose(sample["views_disparity_px"], field["disparity_px"], atol=1e-5)
    np.testing.assert_array_equal(sample["instance"], field["object"][1, 1])
    np.testing.assert_allclose(sample["normal"], field["normal"][1, 1], atol=0.005)
    np.testing.assert_allclose(field["disparity_px"][field["object"] == 1], 0.1 * 11 * (1 / 2 - 1 / 3), atol=1e-5)


def test_the_datasets_are_as_documented(stored):
    for kind in ["views", "dataset"]:
        with plain_reader.open_file(stored(kind), "dataset") as file:
            sample = plain_reader.sample(file, 0)
            studio.assert_same(echolux.Shards(stored(kind)).sample(0), sample)
            recorded = echolux.Camera(yaml.safe_load(plain_reader.text(file, "camera")))
            assert all(file[name].attrs["unit"] and file[name].attrs["description"] for name in sample)
    assert recorded.channels == echolux.Camera(stored("camera")).channels
    with h5py.File(stored("dataset")) as dataset, h5py.File(stored("transient")) as transient:
        np.testing.assert_allclose(sample["raw"], plain_reader.ideal_raw(dataset, transient), atol=2e-6)
        assert np.abs(sample["raw"][0] - plain_reader.phasors(transient, 20e6).real).max() > 1e-3  # the box moves


def test_the_histogram_is_as_documented(stored):
    with plain_reader.open_file(stored("histogram"), "histogram") as file, h5py.File(stored("transient")) as transient:
        path_m = (np.arange(file["histogram"].shape[2]) + 0.5) * file.attrs["bin_width_m"]
        phasors = file["histogram"][()] @ np.exp(2j * np.pi * 2e6 * path_m / plain_reader.C_M_S)
        np.testing.assert_allclose(phasors, plain_reader.phasors(transient, 2e6), rtol=0.006)


def test_a_stored_calibration_keeps_its_code(stored):
    """The sweep was 50 + 900 cos(a) + 80 cos(3 a), at the angle a = 2 pi (f delay + j / 4) + 0.3."""
    range_m = np.linspace(1, 6, 12)[None]
    transient = echolux.from_depth(range_m=range_m, fov_x_deg=1)
    raw = echolux.Camera(stored("calibrated-camera")).capture(transient)["raw_clean"][:, 0]
    angle = 2 * np.pi * (20e6 * 2 * range_m / plain_reader.C_M_S + np.arange(4)[:, None] / 4) + 0.3
    expected = 900 * np.cos(angle) + 80 * np.cos(3 * angle)
    raw -= raw.mean(axis=0)
    np.testing.assert_allclose(
        raw / np.linalg.norm(raw, axis=0), expected / np.linalg.norm(expected, axis=0), atol=1e-3
    )


def test_a_stored_manifest_is_read(cli, stored, tmp_path):
    shutil.copy(stored("manifest"), tmp_path / "manifest.json")
    done = cli("verify", tmp_path, status=2)
    assert "train/corner-scene.h5: is missing" in done.stderr
    assert "1 scenes, 1 samples" in cli("info", tmp_path).stdout


@pytest.mark.parametrize("samples", ["1.5", "-1", "1e40"])
def test_a_manifest_whose_count_is_no_count_is_refused(cli, tmp_path, samples):
    text = (FIXTURES / "manifest-1.json").read_text().replace('"samples": 1', f'"samples": {samples}')
    (tmp_path / "manifest.json").write_text(text)
    assert "not a count" in cli.refuses("info", tmp_path)


def made_newer(source, path):
    """A later version may have changed anything else, too."""
    with h5py.File(shutil.copy(source, path), "r+") as file:
        file.attrs["format_version"] = 2
        file.attrs.pop("lens", None)
    return path


TAKE_TRANSIENTS = ["info {}", "preview {} -o a.png", "export {} -o a.exr", "simulate {} --camera camera-1.yaml -o a.h5"]
TAKE_DATASETS = [
    "info {}",
    "preview {} -o a.png",
    "export {} --format ply -o a",
    "export {} --format ddff -o a.h5",
    "decode {} --camera camera-1.yaml -o a.h5",
    "evaluate {}",
    "evaluate dataset-1.h5 --predictions {}",
    "calibrate --base camera-1.yaml --flat-field {} -o a.yaml",
]


@pytest.mark.parametrize(
    ("kind", "command"),
    [("transient", command) for command in [*TAKE_TRANSIENTS, "serve {} --camera camera-1.yaml --port 0"]]
    + [("dataset", command) for command in TAKE_DATASETS]
    + [("histogram", "info {}")],
)
def test_commands_refuse_a_newer_file_by_name(cli, tmp_path, kind, command):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    made_newer(FIXTURES / f"{kind}-1.h5", tmp_path / "newer.h5")
    message = cli.refuses(*command.format("newer.h5").split(), cwd=tmp_path)
    assert f"newer.h5: is an Echolux {kind} of format version 2" in message and "reads up to 1" in message


def test_python_refuses_a_newer_file_by_name(tmp_path):
    transient = made_newer(FIXTURES / "transient-1.h5", tmp_path / "t.h5")
    dataset = made_newer(FIXTURES / "dataset-1.h5", tmp_path / "d.h5")
    for read in [
        lambda: echolux.load(transient),
        lambda: echolux.TransientSet(transient, IDEAL).sample(0),
        lambda: echolux.Shards(dataset),
    ]:
        with pytest.raises(echolux.InputError, match=r"[td]\.h5: is an Echolux \w+ of format version 2"):
            read()


def test_generate_overwrites_nothing_that_is_newer(cli, tmp_path):
    recipe = recipes.write(tmp_path / "recipe.yaml", {"files": str(FIXTURES / "scene.yaml")}, split={"train": 1})
    folder = tmp_path / "set"
    cli("generate", recipe, "-o", folder)
    (transient,) = folder.glob("transients/*/*.h5")
    made_newer(FIXTURES / "transient-1.h5", transient)
    kept = transient.read_bytes()
    assert "format version 2" in cli("generate", recipe, "-o", folder, status=2).stderr
    assert [path.read_bytes() for path in folder.rglob(transient.name)] == [kept]

    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps({"format_version": 2}))
    for command in [("verify", folder), ("generate", recipe, "-o", folder)]:
        assert "manifest.json: is an Echolux manifest of format version 2" in cli.refuses(*command)
    assert json.loads(manifest.read_text()) == {"format_version": 2}
