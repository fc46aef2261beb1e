"""The guide that needs PyTorch, followed as written."""

import csv

from pages import ROOT, follow


def test_feeding_a_trainer(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(ROOT / "docs/guides/feed-a-trainer.md", cli)
    rows = csv.DictReader((tmp_path / "scores.csv").read_text().splitlines())
    errors_m = {row["method"]: float(row["mae_m"]) for row in rows if row["region"] == "all"}
    assert errors_m["prediction"] < 0.8 * errors_m["decoder"]
