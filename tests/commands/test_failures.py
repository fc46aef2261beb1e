"""Bad input, interruptions and full disks: one clear message, and nothing lost or left behind."""

import os
import pty
import resource
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pytest

import studio


@pytest.fixture
def folder(transients, small_camera, tmp_path, monkeypatch):
    """The working folder, with t.h5, small.yaml, room.yaml and an old out.h5. A test must leave all as it was."""
    shutil.copy(transients / "a.h5", tmp_path / "t.h5")
    shutil.copy(small_camera, tmp_path)
    studio.save(tmp_path / "room.yaml", studio.room())
    (tmp_path / "out.h5").write_text("the old output")
    (tmp_path / "link.h5").symlink_to("t.h5")
    (tmp_path / "cut.h5").write_bytes((tmp_path / "t.h5").read_bytes()[:20000])
    (tmp_path / "typo.yaml").write_text("texture:\n  albedo_scal: 1\n")
    (tmp_path / "empty.yaml").write_text("# nothing\n")
    (tmp_path / "child.yaml").write_text("extends: small.yaml\n")
    (tmp_path / "levels.csv").write_text("mean_dn,var_dn2\n" + "".join(f"{n}0,{n}\n" for n in range(1, 9)))
    monkeypatch.chdir(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    yield tmp_path
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


SIMULATE = "simulate t.h5 --camera small.yaml -o out.h5"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("rendr room.yaml", "did you mean render?"),
        ("render room.yaml", "--output is required"),
        ("render absent.yaml -o out.h5", "absent.yaml: No such file"),
        ("render room.yaml -o out.h5 --spp 0", "--spp: must be at least 0.01"),
        ("render room.yaml -o out.h5 --noise-mm nan", "expected a number"),
        ("render room.yaml -o out.h5 --camera kinect", "did you mean kinect2?"),
        ("render room.yaml -o absent/out.h5", "cannot be written"),
        ("render room.yaml -o room.yaml", "is also an input"),
        ("render room.yaml --camera small.yaml -o small.yaml", "is also an input"),
        (f"{SIMULATE} --seed -1", "expected a whole number from 0"),
        (f"{SIMULATE} --samples 0", "must be at least 1"),
        (f"{SIMULATE} --sample 2", "did you mean --samples?"),
        (f"{SIMULATE} --fields raw,z", 'there is no field "z"'),
        (f"{SIMULATE} --augment typo.yaml", "typo.yaml:2:3"),
        (f"{SIMULATE} --augment empty.yaml", "empty.yaml: is empty"),
        ("simulate t.h5 cut.h5 --camera small.yaml -o out.h5", "cut.h5: is damaged"),
        ("simulate room.yaml --camera small.yaml -o out.h5", "is not an HDF5 file"),
        ("simulate t.h5 --camera small.yaml -o link.h5", "is also an input"),
        ("simulate . --camera small.yaml -o t.h5", "is also an input"),
        ("simulate t.h5 --camera small.yaml -o small.yaml", "is also an input"),
        ("decode t.h5 --camera small.yaml -o out.h5", "t.h5: is an Echolux transient"),
        ("decode t.h5 --camera small.yaml -o ./t.h5", "is also an input"),
        ("preview t.h5 -o t.h5", "is also an input"),
        ("preview cut.h5 -o out.png", "cut.h5: is damaged"),
        ("export t.h5 -o link.h5", "is also an input"),
        ("export t.h5 -o out.tif", "give --format"),
        ("export t.h5 -o out.h5 --bin-width-m 1e-5", "from 1 to 100000 bins"),
        ("render room.yaml -o out.h5 --spp 8 --noise-mm 1", "--noise-mm excludes --spp"),
        ("render t.h5 -o out.h5", "t.h5: is an HDF5 file, but a text file is needed"),
        ("render small.yaml -o out.h5", "this is a camera, but a scene is needed"),
        ("simulate t.h5 --camra small.yaml -o out.h5", "did you mean --camera?"),
        ("--threads 2 render", "the command comes before its options"),
        ("simulate t.h5 --camera child.yaml -o small.yaml", "is also an input"),
        ("calibrate --base child.yaml --sweep absent.csv -o small.yaml", "is also an input"),
        ("simulate cut.h5 --camera small.yaml -o t.h5", "t.h5: is a file of another kind (Echolux transient)"),
        ("render room.yaml -o child.yaml", "child.yaml: is a file of another kind"),
        ("analyze -o child.yaml kinect2", "child.yaml: is a file of another kind"),
        ("evaluate -o t.h5 cut.h5", "t.h5: is a file of another kind"),
        ("export t.h5 -o room.yaml", "room.yaml: is a file of another kind"),
        ("preview t.h5 -o t.pdf", "end the name in .png"),
        ("render room.yaml -o out.h5 --spp 1 --spp 2", "--spp: is given twice"),
        ("preview t.h5 --sample 1 -o t.png", "--sample: is for a dataset"),
        ("export t.h5 --sample 1 -o t.exr", "--sample: is for a dataset"),
        ("info empty.yaml", "empty.yaml: is empty"),
        ("info out.h5", "out.h5: is not an HDF5 file"),
        ("info absent.h5", "absent.h5: No such file"),
    ],
)
def test_bad_input_gets_one_line(cli, folder, command, words):
    assert words in cli.refuses(*command.split())


def test_an_empty_value_is_not_taken_for_a_missing_option(cli, folder):
    assert "--augment: the value is empty" in cli.refuses(*SIMULATE.split(), "--augment", "")


def test_a_name_cannot_break_the_message_or_steer_the_terminal(cli, folder):
    assert r"a\x0a\x1b[2J.yaml: No such file" in cli.refuses("render", "a\n\x1b[2J.yaml", "-o", "out.h5")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(
    "command", ["render room.yaml --unbiased --spp 1000000 -o out.h5", f"{SIMULATE} --samples 1000000"]
)
def test_a_signal_leaves_no_partial_file(cli, folder, command, stop):
    with cli.start(*command.split(), "--threads", 1) as process:
        while not list(folder.glob(".*partial")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.wait(60) == -stop


@pytest.mark.parametrize(
    "command",
    [
        "render room.yaml --spp 1 -o out.h5",
        SIMULATE,
        "export t.h5 -o out.h5",
        "export t.h5 -o t.exr",
        "preview t.h5 -o t.png",
        "analyze small.yaml --trials 2 --range-m 1 --albedo 0.5 -o t.csv",
        "calibrate --base small.yaml --photon-transfer levels.csv -o mine.yaml",
    ],
)
def test_a_failed_write_is_status_1(cli, folder, command):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    assert "too large" in cli(*command.split(), status=1, preexec_fn=limit_files).stderr


def test_a_report_that_cannot_be_written_is_status_1(cli):
    with Path("/dev/full").open("w") as full, cli.start("info", "presets", stdout=full) as process:
        assert "No space left" in process.stderr.read() and process.wait() == 1


def test_damaged_datasets_never_crash(cli, transients, small_camera, tmp_path):
    cli("simulate", transients / "a.h5", "--camera", small_camera, "--fields", "raw", "-o", tmp_path / "good.h5")
    good = np.fromfile(tmp_path / "good.h5", np.uint8)
    statuses = set()
    for place in np.random.default_rng(0).integers(0, len(good), 12):
        np.where(np.arange(len(good)) == place, ~good, good).tofile(tmp_path / "bad.h5")
        with cli.start("decode", tmp_path / "bad.h5", "--camera", small_camera, "-o", tmp_path / "z.h5") as process:
            statuses.add(process.wait())
    assert 2 in statuses and statuses <= {0, 2}


def test_only_a_terminal_gets_a_progress_bar(cli, transients, small_camera, tmp_path):
    command = ["simulate", transients, "--camera", small_camera, "-o", tmp_path / "out.h5"]
    assert cli(*command).stderr == ""
    screen, terminal = pty.openpty()
    with cli.start(*command, stderr=terminal) as process:
        assert process.wait() == 0
    shown = os.read(screen, 65536)
    os.close(screen), os.close(terminal)
    assert shown.startswith(b"simulating [") and shown.endswith(b"\r\033[K")


def test_help_lists_commands_and_options(cli):
    assert "simulate" in cli("--help").stdout
    assert "--threads" in cli("simulate", "--help").stdout
    assert cli("help", "render").stdout == cli("render", "--help").stdout
    assert "kinect2" in cli("info", "presets").stdout
    assert "Usage" in cli(status=2).stderr
