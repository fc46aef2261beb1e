"""Every option that takes a number, as the help lists them, with awkward values."""

import csv
import re

import pytest

import studio

COMMANDS = {
    "render": "room.yaml -o out.h5",
    "simulate": "t.h5 --camera sinusoid -o out.h5",
    "decode": "set.h5 --camera sinusoid -o out.h5",
    "preview": "t.h5 -o out.png",
    "export": "t.h5 -o out.h5",
    "info": "t.h5",
    "generate": "two-minutes -o out",
    "scenes": "two-minutes -o out",
    "verify": "out",
    "serve": "t.h5 --camera sinusoid",
    "calibrate": "--base sinusoid --flat-field set.h5 -o out.yaml",
    "analyze": "sinusoid -o out.csv",
    "evaluate": "set.h5",
}
MAY_BE_0 = {
    "--threads",
    "--seed",
    "--epoch",
    "--sample",
    "--pixel",
    "--port",
    "--cache-mb",
    "--border-px",
    "--ambient-w-m2",
}


def test_the_table_has_every_command(cli):
    assert set(re.findall(r"^  (\w+)", cli("--help").stdout, re.MULTILINE)) == set(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_awkward_numbers_are_refused_before_any_work(cli, command, tmp_path):
    options = re.findall(r"(--[\w-]+) N\b", cli(command, "--help").stdout)
    assert "--threads" in options
    for option in options if command == "render" else set(options) - {"--threads"}:
        for value in ["nan", "inf", "-1", "1e300", *([] if option in MAY_BE_0 else ["0", "1e-300"])]:
            message = cli.refuses(command, *COMMANDS[command].split(), f"{option}={value}", cwd=tmp_path)
            assert f"{option}: " in message and value in message


def test_options_take_values_as_files_do(cli, transients, small_camera, tmp_path):
    def raw(*options):
        cli("simulate", transients / "a.h5", "--camera", small_camera, *options, "-o", tmp_path / "out.h5")
        return studio.read(tmp_path / "out.h5")

    studio.assert_same(raw("--seed", "1_000", "--samples", "02"), raw("--seed=+1e3", "--samples", "2.0"))
    studio.assert_same(raw("--fields=raw,z_m"), raw("--fields=RAW, z_m", "--augment=none"))


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", '\t=1,"2";=3\n=4'])
def test_a_cameras_name_is_never_a_formula(cli, tmp_path, name):
    studio.save(tmp_path / name, {"extends": "sinusoid"})
    lists = ["--range-m=1", "--albedo=0.5", "--ambient-w-m2=0", "--exposure-s=1e-3", "--trials=2"]
    cli("analyze", *lists, "-o", "out.csv", "--", name, cwd=tmp_path)
    with (tmp_path / "out.csv").open(newline="") as file:
        assert [row["camera"] for row in csv.DictReader(file)] == ["'" + name]
