"""calibrate, analyze and evaluate, and decode on users' own files."""

import base64
import csv
import subprocess
import sys

import h5py
import numpy as np
import pytest
import yaml

import echolux
import studio

C_M_S = 299_792_458
BASE = {"type": "itof", "frequencies_hz": [20e6], "phases": 4}


def sweep_text(rows=40, periods=1.0):
    delay_s = np.arange(rows) * periods / rows / 20e6
    angle = 2 * np.pi * (20e6 * delay_s[:, None] + np.arange(4) / 4) + 0.3
    table = np.column_stack([delay_s, 50 + 900 * np.cos(angle) + 80 * np.cos(3 * angle)])
    return "delay_s,q0,q1,q2,q3\n" + "".join(",".join(f"{value:.7g}" for value in row) + "\n" for row in table)


def read_csv(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.fixture
def calibrate(cli, tmp_path):
    """Returns the camera file's text, or the message if the input is to be refused."""

    def run(option, content, *more, base=BASE, refused=False):
        table = tmp_path / "table.csv"
        table.write_bytes(content if isinstance(content, bytes) else content.encode())
        base = base if isinstance(base, str) else studio.save(tmp_path / "base.yaml", base)
        arguments = ("calibrate", "--base", base, option, table, *more, "-o", tmp_path / "out.yaml")
        if refused:
            return cli.refuses(*arguments)
        cli(*arguments)
        return (tmp_path / "out.yaml").read_text()

    return run


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", "\t").replace(".", ","),
        lambda text: text.replace(",", ", "),
        lambda text: "# " + text.replace(",", "  "),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "Sweep of unit 7, March\n" + text,
        lambda text: "20 MHz sweep,,,,\n\n" + text.replace("\n", "\n,,,,\n\n"),
        lambda text: text.upper(),
        lambda text: text.replace("\n", ",looks good\n"),
        lambda text: text.replace("\n", ",notes\n", 1),
        lambda text: text.replace("delay_s,q0,q1,q2,q3", '"Delay (s)",0,90,180,270'),
        lambda text: text.replace("\n", "\ns,DN,DN,DN,DN\n", 1),
    ],
)
def test_a_sweep_gives_the_same_camera_however_it_was_saved(calibrate, save):
    assert calibrate("--sweep", save(sweep_text())) == calibrate("--sweep", sweep_text())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (sweep_text(periods=0.6), "less than one period at 20 MHz; extend it to 5e-08 s"),
        (sweep_text(rows=5), "has 5 rows"),
        (sweep_text(rows=20, periods=10), "has no row in 50% of the period"),
        (sweep_text().replace("delay_s", "delay"), "delay_s or distance_m"),
        (sweep_text() + "1e-7,1,2\n", "table.csv:42: expected 5 numbers"),
        (sweep_text() + "1e-7,1,2,n/a,4\n", 'column 4: expected a number, but found "n/a"'),
        (
            sweep_text().replace("\n", "\n1e-9s,1,2,3,4\n", 1),
            'table.csv:2: column 1: expected a number, but found "1e-9s"',
        ),
        (sweep_text().replace(",", ";") + "1e-7;1,200;2;3;4\n", "decimal comma"),
        (sweep_text().encode("utf-16-le"), "UTF-8"),
    ],
    ids=range(9),
)
def test_a_bad_sweep_is_refused_with_what_is_missing(calibrate, tmp_path, text, cause):
    assert cause in calibrate("--sweep", text, refused=True)
    assert not list(tmp_path.glob("*out*"))


def test_a_distance_of_almost_nothing_is_a_distance_of_0(calibrate):
    distance_m = np.arange(32) * 0.25
    readings = 900 * np.cos(2 * np.pi * (40e6 * distance_m[:, None] / C_M_S + np.arange(4) / 4))
    rows = "\n".join(",".join(map(str, row)) for row in np.column_stack([distance_m, readings]))
    header = "distance_m,q0,q1,q2,q3\n"
    assert calibrate("--sweep", header + rows.replace("0.0", "1e-300", 1)) == calibrate("--sweep", header + rows)


def test_a_calibrated_camera_decodes_the_frames_of_the_real_one(cli, calibrate, tmp_path):
    calibrate("--sweep", sweep_text(), base=BASE | {"lens": {"size": [50, 3], "fov_x_deg": 0.01}})
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
    range_m = np.linspace(0.1, 7.4, 150).reshape(3, 50, 1)
    angle = 2 * np.pi * (20e6 * 2 * range_m / C_M_S + np.arange(4) / 4) + 0.3
    np.save(tmp_path / "channels-last.npy", (50 + 900 * np.cos(angle) + 80 * np.cos(3 * angle)) / range_m)
    cli("decode", tmp_path / "channels-last.npy", "--camera", tmp_path / "out.yaml", "-o", tmp_path / "z.h5")
    np.testing.assert_allclose(studio.read(tmp_path / "z.h5")["decoded_z_m"][0], range_m[..., 0], atol=1e-4)


def test_flats_raw_files_decode_with_their_row_signs_undone(cli, tmp_path):
    angle = 2 * np.pi * (np.repeat([80e6, 16e6, 120e6], 3) * 6 / C_M_S + np.arange(9) % 3 / 3)
    row = np.arange(424)[:, None, None]
    stored = np.where(row < 212, 1, -1) * (-1) ** row * np.broadcast_to(1000 * np.cos(angle), (424, 512, 9))
    stored.astype("<i4").tofile(tmp_path / "1520808427546734")
    cli("decode", tmp_path / "1520808427546734", "--camera", "kinect2", "-o", tmp_path / "z.h5")
    np.testing.assert_allclose(studio.read(tmp_path / "z.h5")["decoded_z_m"][0, 202:214, 257], 3, atol=3e-3)


def test_a_flat_field_from_our_own_dataset_finds_the_fall_off(cli, calibrate, tmp_path):
    scene = studio.room()
    scene["view"] = {"size": [41, 31], "fov_x_deg": 60, "position_m": [0, 0, 0], "look_at_m": [0, 0, 1]}
    wall = [[-9, -9, 2], [9, -9, 2], [9, 9, 2], [-9, 9, 2]]
    scene["objects"] = [{"quad": wall, "material": {"type": "diffuse", "albedo": 0.5}}]
    cli("render", studio.save(tmp_path / "wall.yaml", scene), "-o", tmp_path / "wall.h5")
    hidden = studio.save(tmp_path / "hidden.yaml", BASE | {"optics": {"falloff_power": 4}, "delay_s": 2e-10})
    cli("simulate", tmp_path / "wall.h5", "--camera", hidden, "-o", tmp_path / "frames.h5")
    calibrate("--flat-field", (tmp_path / "frames.h5").read_bytes())
    cli("simulate", tmp_path / "wall.h5", "--camera", tmp_path / "out.yaml", "-o", tmp_path / "again.h5")
    real, predicted = studio.read(tmp_path / "frames.h5"), studio.read(tmp_path / "again.h5")
    np.testing.assert_allclose(predicted["raw"], real["raw"], atol=0.01 * real["raw"].max())
    np.testing.assert_allclose(predicted["decoded_z_m"], 2, atol=1e-3)


def test_the_maps_of_a_large_sensor_can_be_read_back(tmp_path):
    np.save(tmp_path / "map.npy", np.random.default_rng(0).random((1200, 1400), np.float32))
    maps = dict.fromkeys(["vignetting", "delay_m"], str(tmp_path / "map.npy"))
    written = echolux.Camera(BASE | {"lens": {"size": [1400, 1200], "fov_x_deg": 70}, "maps": maps}).yaml
    (tmp_path / "large.yaml").write_text(written)
    assert echolux.Camera(tmp_path / "large.yaml").yaml == written


def test_a_ti_phase_map_becomes_each_pixels_delay(cli, calibrate, data, tmp_path):
    stored = (data / "ti-phase-offset" / "Voxel14CameraPhaseOffset.bin").read_bytes()
    camera = yaml.safe_load(calibrate("--flat-field", stored, base="opt8241"))
    delay_m = np.frombuffer(base64.b64decode(camera["maps"]["delay_m"]["float32_base64"]), "<f4")
    turns = np.frombuffer(stored, "<i2")[2:] / 4096
    np.testing.assert_allclose(np.exp(2j * np.pi * delay_m * 25.5e6 / C_M_S), np.exp(2j * np.pi * turns), atol=1e-5)
    assert "320x240" in calibrate("--flat-field", stored, base="kinect2", refused=True)


def test_the_spad_matches_a_real_one(cli, data):
    subprocess.run([sys.executable, cli.path.parent.parent / "benchmarks" / "tmf8820.py"], check=True)


def test_every_preset_measures_one_stored_transient(cli, tmp_path):
    scene = studio.room()
    scene["view"] |= {"size": [96, 96], "fov_x_deg": 100}
    scene["render"] = {"max_bounces": 1}
    cli("render", studio.save(tmp_path / "room.yaml", scene), "-o", tmp_path / "room.h5")
    for preset in sorted((cli.path.parent.parent / "configs" / "cameras").glob("*.yaml")):
        if yaml.safe_load(preset.read_text()).get("type") == "light_field":
            continue
        options = ("--camera", preset.stem, "--fields", "z_m,decoded_z_m", "-o", tmp_path / "out.h5")
        cli("simulate", tmp_path / "room.h5", *options)
        out = studio.read(tmp_path / "out.h5")
        if preset.stem != "tmf8820":  # the room is beyond its reach
            assert np.median(abs(out["decoded_z_m"] - out["z_m"])) < 0.15, preset.stem


def test_analyze_meets_the_closed_form_for_a_sinusoid(cli, tmp_path):
    camera = studio.save(tmp_path / "=cam,era.yaml", BASE | {"sensor": {}})
    lists = ("--range-m", "1,2", "--albedo", 0.5, "--ambient-w-m2", 0, "--exposure-s", 1e-3)
    cli("analyze", camera.name, "kinect2", *lists, "--trials", 8000, "-o", "out.csv", cwd=tmp_path)
    rows = read_csv(tmp_path / "out.csv")
    assert [row["camera"] for row in rows] == 2 * ["'=cam,era.yaml"] + 2 * ["kinect2"]
    for row in rows[:2]:
        joules = 0.5 / (np.pi * float(row["range_m"]) ** 2) * 1e-10 * np.pi / (4 * 1.4**2) * 1e-3
        electrons = 0.5 * joules * 850e-9 / (6.62607e-34 * C_M_S)
        sigma_m = C_M_S / (4 * np.pi * 20e6) / np.sqrt(2 * electrons)
        assert float(row["cramer_rao_m"]) == pytest.approx(sigma_m, rel=1e-3)
        assert float(row["precision_m"]) == pytest.approx(sigma_m, rel=0.04)
    assert (tmp_path / "out.png").exists()


def test_evaluate_agrees_with_numpy_and_never_credits_a_missing_prediction(cli, transients, small_camera, tmp_path):
    fields = "z_m,range_m,decoded_z_m,raw_clean,raw_direct,moving"
    cli("simulate", transients, "--camera", small_camera, "--fields", fields, "-o", tmp_path / "set.h5")
    truth = studio.read(tmp_path / "set.h5")
    z_m = truth["z_m"].astype(float)
    predicted = z_m * np.random.default_rng(0).normal(1.01, 0.03, z_m.shape)
    predicted[:, ::4], predicted[:, 1, ::2], predicted[0, 2] = np.nan, 0, np.inf
    np.save(tmp_path / "z.npy", predicted)
    cli("evaluate", tmp_path / "set.h5", "--predictions", tmp_path / "z.npy", "-o", tmp_path / "scores.csv")
    rows = {(row["region"], row["method"]): row for row in read_csv(tmp_path / "scores.csv")}

    covered = np.isfinite(predicted) & (predicted > 0) & (z_m > 0)
    error, true = (predicted - z_m)[covered], z_m[covered]
    expected = {
        "coverage": covered.sum() / (z_m > 0).sum(),
        "mae_m": abs(error).mean(),
        "rmse_m": np.sqrt((error**2).mean()),
        "median_m": np.median(error),
        "iqr_m": np.subtract(*np.percentile(error, [75, 25])),
        "abs_rel": (abs(error) / true).mean(),
        "sq_rel_m": (error**2 / true).mean(),
        "delta_1_04": (abs(np.log1p(error / true)) < np.log(1.04)).sum() / (z_m > 0).sum(),
    }
    assert {name: float(rows["all", "prediction"][name]) for name in expected} == pytest.approx(expected, rel=1e-3)
    pixels = {region: int(row["pixels"]) for (region, _), row in rows.items()}
    assert pixels["dark"] == pytest.approx(pixels["all"] / 10, rel=0.02)
    assert pixels["moving"] == 0 < pixels["edges"] < pixels["all"] / 2
    assert float(rows["multipath", "decoder"]["median_m"]) > float(rows["all", "decoder"]["median_m"])

    with h5py.File(tmp_path / "range.h5", "w") as file:
        file["range_m"] = truth["range_m"]
    assert "pass --range" in cli.refuses("evaluate", tmp_path / "set.h5", "--predictions", tmp_path / "range.h5")
    cli("evaluate", tmp_path / "set.h5", "--predictions", tmp_path / "range.h5", "--range", "-o", tmp_path / "r.csv")
    assert float(read_csv(tmp_path / "r.csv")[0]["mae_m"]) < 1e-6
    np.save(tmp_path / "z.npy", predicted[1:])
    assert "predictions for" in cli.refuses("evaluate", tmp_path / "set.h5", "--predictions", tmp_path / "z.npy")
