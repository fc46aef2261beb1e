"""The README and the guides, followed as written. tests/python/test_torch_docs.py follows the one for PyTorch."""

from pathlib import Path

import numpy as np
import pytest
import yaml

import studio
from pages import ROOT, follow

GUIDES = ROOT / "docs/guides"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def median_error_m(path):
    data = studio.read(path)
    return np.median((data["decoded_z_m"] - data["z_m"])[data["decoded_z_m"] > 0])


def test_no_guide_is_left_out():
    assert {page.stem for page in GUIDES.glob("*.md")} == {"training-set", "own-camera", "feed-a-trainer"}


def test_the_readme(cli):
    follow(ROOT / "README.md", cli)
    assert np.mean(studio.read("train.h5")["decoded_z_m"] > 0) > 0.9


def test_making_a_training_set(cli):
    follow(GUIDES / "training-set.md", cli)
    assert len(list(Path("set/train").iterdir())) == 4
    assert median_error_m("set/train/room-000000.h5") > 0.05
    assert studio.read("light-fields/train/room-000000.h5")["views"].shape == (1, 9, 9, 72, 96, 3)


def test_bringing_your_own_camera(cli):
    follow(GUIDES / "own-camera.md", cli)
    sensor = yaml.safe_load(Path("mine.yaml").read_text())["sensor"]
    # The tables were simulated with these.
    assert float(sensor["gain_dn_e"]) == pytest.approx(0.012, rel=0.01)
    assert float(sensor["read_noise_e"]) == pytest.approx(75, rel=0.05)
    assert 0 < median_error_m("sample.h5") < 0.5
    np.testing.assert_array_equal(studio.read("decoded.h5")["decoded_z_m"], studio.read("sample.h5")["decoded_z_m"])
