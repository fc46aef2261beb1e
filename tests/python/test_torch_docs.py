"""The parts of the manual that need PyTorch."""

import csv

import echolux.torch
from pages import ROOT, follow, undocumented_python


def test_feeding_a_trainer(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(ROOT / "docs/guides/feed-a-trainer.md", cli)
    rows = csv.DictReader((tmp_path / "scores.csv").read_text().splitlines())
    errors_m = {row["method"]: float(row["mae_m"]) for row in rows if row["region"] == "all"}
    assert errors_m["prediction"] < 0.8 * errors_m["decoder"]


def test_every_name_and_parameter_is_named():
    text = (ROOT / "docs/python.md").read_text() + (ROOT / "docs/layers.md").read_text()
    assert not undocumented_python({name: getattr(echolux.torch, name) for name in echolux.torch.__all__}, text)
