"""Every learner runs from its recipe to its picture, and its loss falls."""

import json
import math
from pathlib import Path

import pytest

import echolux

torch = pytest.importorskip("torch")

import train  # noqa: E402
from common import data  # noqa: E402
from common.job import Job  # noqa: E402


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Batches this small gain nothing from more, and OpenMP's waiting is costly on a busy machine."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)
    echolux.set_threads(0)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Shared, as several models may use one recipe."""
    folder = tmp_path_factory.mktemp("learners")
    return ["--data", str(folder / "data"), "--output", str(folder / "output")]


def fell(stage):
    return stage["last_loss"] < stage["first_loss"] - 0.02 * abs(stage["first_loss"])


@pytest.mark.parametrize("model", train.MODELS)
def test_loss_falls(model, folders, capsys):
    """On the default device, which is a GPU where there is one."""
    train.main([model, "--check", *folders])
    summary = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert summary["stages"]
    for name, stage in summary["stages"].items():
        assert fell(stage), f"{name}: {stage}"
    assert math.isfinite(summary["model_error"]) and math.isfinite(summary["baseline_error"])
    assert Path(summary["picture"]).read_bytes().startswith(b"\x89PNG")


def test_every_learner_is_in_the_table():
    files = Path(train.__file__).parent.glob("learners/[a-z]*.py")
    assert {file.stem.replace("_", "-") for file in files} == set(train.MODELS)


def fit_a_line(options, **settings):
    """Batches and noise both vary, as in the learners."""
    job, line = Job(train.parse(["mrm", "--device", "cpu", *options])), torch.nn.Linear(1, 1)

    def loss(batch):
        return (line(batch["x"]) - 3 * batch["x"] + torch.randn(8, 1)).square().mean()

    job.fit("line", line, lambda: {"x": torch.randn(8, 1)}, loss, **({"steps": 200, "learning_rate": 0.1} | settings))
    return job.stages.get("line"), line.weight.item()


def test_the_check_fails_when_nothing_is_learned(folders):
    assert fell(fit_a_line(["--check", *folders])[0])
    idle, _ = fit_a_line(["--check", *folders], learning_rate=0)
    assert idle["last_loss"] == idle["first_loss"]


def test_a_run_is_repeatable_and_can_be_resumed(folders):
    stage, slope = fit_a_line(folders)
    assert stage["steps"] == 200 and slope == pytest.approx(3, abs=0.2)
    assert fit_a_line(folders)[1] == slope
    assert fit_a_line(["--resume", *folders]) == (None, slope)


def test_minutes_replace_the_steps(folders):
    assert fit_a_line(["--minutes", "1e-9", *folders])[0]["steps"] == 1


@pytest.mark.parametrize("device", ["gpu", "cuda:99"])
def test_a_missing_device_is_refused_before_any_data_is_made(device, tmp_path):
    with pytest.raises(echolux.InputError, match=f"--device {device}"):
        train.main(["tof2net", "--device", device, "--data", str(tmp_path / "data")])
    assert not (tmp_path / "data").exists()


def test_a_changed_recipe_changes_the_data(tmp_path):
    def raw(**changes):
        camera = {"extends": "sinusoid", "lens": {"size": [8, 6], "fov_x_deg": 60}}
        scenes = {"generator": "rooms", "kinds": ["corner"], "count": 1}
        data.generate({"scenes": scenes, "camera": camera, "render": {"max_bounces": 1}} | changes, tmp_path)
        return data.load(tmp_path / "train", ["raw"])["raw"]

    first = raw()
    assert not torch.equal(raw(seed=1), first)
    assert len(raw(samples_per_view=3)) == 3
    assert torch.equal(raw(), first)


def test_another_build_of_the_simulator_does_not_get_this_ones_data(tmp_path, monkeypatch):
    def folder():
        job = Job(train.parse(["tof2net", "--check", "--data", str(tmp_path), "--output", str(tmp_path)]))
        return job.folder("poselstm", "train", tiny=tiny)

    camera = {"extends": "sinusoid", "lens": {"size": [8, 6], "fov_x_deg": 60}}
    tiny = {"camera": camera, "fields": ["z_m"], "render": {"max_bounces": 1}}
    first = folder()
    assert folder() == first
    (tmp_path / "rebuilt.so").write_bytes(b"other code")
    monkeypatch.setattr(echolux._core, "__file__", str(tmp_path / "rebuilt.so"))
    assert folder() != first
