"""`calibrate` on lenslet images: ones drawn here in NumPy, ones that `simulate` made, and a real one."""

import h5py
import numpy as np
import pytest
import yaml
from PIL import Image

import studio

WIDTH, HEIGHT, BLACK = 420, 300, 64
BASE = {"extends": "lytro-illum", "lenslets": {"sensor_px": [WIDTH, HEIGHT]}}
RESPONSE, GAIN, READ_E = [0.6, 1, 0.97, 0.8], [0.5, 0.3, 0.35, 0.7], [4, 9, 7, 5]


def by_channel(values):
    """R, G1, G2 and B, spread over a GRBG sensor."""
    red, green1, green2, blue = values
    return np.tile([[green1, red], [blue, green2]], (HEIGHT // 2, WIDTH // 2))


def from_nearest_centre(places, grid):
    """Places are x + iy from the sensor's middle."""
    along = grid["pitch_px"] * np.exp(1j * grid["rotation_rad"])
    shift, spacing = (0.5, 0.75**0.5) if grid["layout"] == "hexagonal" else (0, 1)
    across = shift + 1j * spacing * grid["row_scale"]
    local = (places - complex(*grid["offset_px"])) / along
    offsets = np.stack([local - (np.floor(local.imag / across.imag) + step) * across for step in (0, 1)])
    offsets -= np.rint(offsets.real)
    return np.take_along_axis(offsets, abs(offsets).argmin(0)[None], 0)[0] * along


def grid_of(layout="hexagonal", pitch_px=11.37, rotation_rad=0.004, row_scale=1.0, offset_px=(2.2, -3.1)):
    return {
        "layout": layout,
        "pitch_px": pitch_px,
        "rotation_rad": rotation_rad,
        "row_scale": row_scale,
        "offset_px": offset_px,
    }


PLACES = np.arange(WIDTH) - (WIDTH - 1) / 2 + 1j * (np.arange(HEIGHT)[:, None] - (HEIGHT - 1) / 2)


def white_frames(grid, count=1, peak_dn=800):
    radius = abs(from_nearest_centre(PLACES, grid)) / grid["pitch_px"]
    light = np.cos(np.minimum(radius / 0.56, 1) * np.pi / 2) * (1 - 0.3 * abs(PLACES / PLACES[0, 0]) ** 2)
    random = np.random.default_rng(1)
    electrons = random.poisson(peak_dn * light * by_channel(RESPONSE) / by_channel(GAIN), (count, HEIGHT, WIDTH))
    counts = BLACK + by_channel(GAIN) * (electrons + by_channel(READ_E) * random.standard_normal(electrons.shape))
    return counts.round().clip(0, 1023).astype(np.uint16)


def saved(path, frames):
    np.save(path, frames)
    return path


@pytest.fixture
def calibrate(cli, tmp_path):
    def run(*options, base=BASE, refused=False):
        arguments = ["calibrate", "--base", studio.save(tmp_path / "base.yaml", base), "-o", tmp_path / "out.yaml"]
        if refused:
            return cli.refuses(*arguments, *options)
        cli(*arguments, *options)
        return yaml.safe_load((tmp_path / "out.yaml").read_text())

    return run


def worst_centre_px(found, grid):
    centres = PLACES[::7, ::7] - from_nearest_centre(PLACES[::7, ::7], grid)
    return abs(from_nearest_centre(centres, found["lenslets"])).max()


@pytest.mark.parametrize("seed", range(8))
def test_any_grid_is_found_without_a_first_guess(calibrate, tmp_path, seed):
    random = np.random.default_rng(seed)
    layout = ["hexagonal", "square"][seed % 2]
    pitch_px = [10, 9, 8.3, 8.1, 14.29, 17.7, 23.4, 31][seed]
    rotation_rad = 0 if seed < 2 else random.uniform(-0.4, 0.4)
    grid = grid_of(layout, pitch_px, rotation_rad, random.uniform(0.995, 1.005), random.uniform(-9, 9, 2))
    found = calibrate("--white", saved(tmp_path / "white.npy", white_frames(grid)))
    assert found["lenslets"]["layout"] == layout
    assert worst_centre_px(found, grid) < 0.05


def test_four_noise_curves_are_found_under_a_flickering_lamp(calibrate, tmp_path):
    frames = white_frames(grid_of(), count=8, peak_dn=1100)
    frames = np.where(frames == 1023, 1023, BLACK + (frames - 1.0 * BLACK) * np.resize([1, 0.98], 8)[:, None, None])
    found = calibrate("--repeats", saved(tmp_path / "frames.npy", frames))
    sensor, bayer = found["sensor"], found["bayer"]
    np.testing.assert_allclose(sensor["gain_dn_e"] * np.array(bayer["gain"]), GAIN, rtol=0.025)
    np.testing.assert_allclose(sensor["read_noise_e"] * np.array(bayer["read_noise"]), READ_E, rtol=0.1)


def test_a_simulated_camera_is_recovered_and_simulates_alike(cli, calibrate, tmp_path):
    views = tmp_path / "views"
    views.mkdir()
    for view in range(81):
        Image.new("RGB", (70, 50), "white").save(views / f"{view}.png")
    hidden = {
        "extends": "lytro-illum",
        "lenslets": {"pitch_px": 12.6, "rotation_rad": -0.01},
        "vignetting": {"barrel_radius": 0.65, "barrel_shift": 0.4, "corner_gain": 0.5},
        "bayer": {"response": RESPONSE, "gain": GAIN},
        "sensor": {"gain_dn_e": 1},
    }

    def simulate(camera, samples):
        fields = "lenslet_raw,white,lenslet_centres_px"
        cli("simulate", views, "--camera", camera, "--samples", samples, "--fields", fields, "-o", tmp_path / "set.h5")
        with h5py.File(tmp_path / "set.h5") as file:
            return [file[name][:] for name in fields.split(",")]

    raw, white, centres = simulate(studio.save(tmp_path / "hidden.yaml", hidden), 4)
    found = calibrate("--white", saved(tmp_path / "raw.npy", raw), "--repeats", tmp_path / "set.h5")
    np.testing.assert_allclose(found["bayer"]["response"], RESPONSE, rtol=0.005)
    np.testing.assert_allclose(found["sensor"]["gain_dn_e"] * np.array(found["bayer"]["gain"]), GAIN, rtol=0.02)
    _, white_again, centres_again = simulate(tmp_path / "out.yaml", 1)
    assert studio.rms(white_again[0] - white[0]) < 0.01 * 800
    truth, fitted = (points[0] @ [1, 1j] for points in (centres, centres_again))
    assert np.quantile(abs(truth[::5, None] - fitted).min(1), 0.99) < 0.1


def test_the_pitch_of_a_real_lytro_is_found(cli, data, tmp_path):
    for base in ["lytro-illum", "lytro-f01"]:  # it is an F01's
        done = cli("calibrate", "--base", base, "--white", data / "lytro-white", "-o", tmp_path / "out.yaml")
        assert ("bayer.pattern seems wrong" in done.stdout) == (base == "lytro-illum")
    grid = yaml.safe_load((tmp_path / "out.yaml").read_text())["lenslets"]
    assert grid["layout"] == "hexagonal"
    assert grid["pitch_px"] == pytest.approx(9.93, abs=0.05)
    assert grid["pitch_px"] * grid["row_scale"] * 0.75**0.5 == pytest.approx(8.60, abs=0.05)


def packed(frame, bits):
    if bits == 10:
        four = frame.reshape(-1, 4)
        return np.c_[four >> 2, (four & 3) @ [1, 4, 16, 64]].astype(np.uint8).tobytes()
    first, second = frame.reshape(-1, 2).T
    return np.c_[first >> 4, (first & 15) << 4 | second >> 8, second & 255].astype(np.uint8).tobytes()


LOSSLESS = {
    "counts.png": lambda path, frame: Image.fromarray(frame).save(path),
    "stretched.PNG": lambda path, frame: Image.fromarray(frame << 6).save(path),
    "unit.npy": lambda path, frame: np.save(path, frame / 1023),
    "illum.RAW": lambda path, frame: path.write_bytes(packed(frame, 10)),
    "f01.raw": lambda path, frame: path.write_bytes(packed(frame, 12)),
    "words.raw": lambda path, frame: path.write_bytes(frame.astype("<u2").tobytes()),
}


def test_every_lossless_format_gives_the_same_camera(calibrate, tmp_path):
    frames = white_frames(grid_of(), count=2)
    plain = calibrate("--white", saved(tmp_path / "plain.npy", frames), "--repeats", tmp_path / "plain.npy")
    for name, save in LOSSLESS.items():
        folder = tmp_path / name.split(".")[0]
        folder.mkdir()
        (folder / "notes.txt").write_text("passed over")
        for index, frame in enumerate(frames):
            save(folder / f"{index}-{name}", frame)
        found = calibrate("--white", folder, "--repeats", folder)
        assert worst_centre_px(found, plain["lenslets"]) < 0.001, name
        assert found["bayer"]["response"] == pytest.approx(plain["bayer"]["response"], abs=0.001), name
        assert found["sensor"]["gain_dn_e"] == pytest.approx(plain["sensor"]["gain_dn_e"], rel=0.005), name


@pytest.mark.parametrize(("name", "mode"), [("a.png", "L"), ("a.png", "RGBA"), ("a.png", "P"), ("a.JPG", "RGB")])
def test_eight_bits_give_the_grid_but_no_noise(calibrate, tmp_path, name, mode):
    picture = Image.fromarray((white_frames(grid_of())[0] >> 2).astype(np.uint8))
    picture.convert(mode).save(tmp_path / name, quality=90)
    assert worst_centre_px(calibrate("--white", tmp_path / name), grid_of()) < 0.05
    assert "lost" in calibrate("--repeats", tmp_path / name, "--repeats", tmp_path / name, refused=True)


def test_unfit_images_are_refused_with_their_cause(calibrate, tmp_path):
    frames = white_frames(grid_of(), count=2)
    random = np.random.default_rng(0)
    blotches = np.kron(random.random((HEIGHT // 10, WIDTH // 10)) ** 2, np.ones((10, 10)))
    for option, images, cause in [
        ("--white", random.integers(300, 500, frames.shape), "no square or hexagonal grid"),
        ("--white", np.full(frames.shape, 500), "no square or hexagonal grid"),
        ("--white", np.broadcast_to(500 + 200 * np.cos(np.arange(WIDTH) / 2), frames.shape).copy(), "no square"),
        ("--white", np.full(frames.shape, BLACK), "black"),
        ("--white", white_frames(grid_of(), peak_dn=2500), "saturated"),
        ("--white", BLACK + (frames - 1.0 * BLACK) * blotches, "even white field"),
        ("--white", np.where(frames > 800, np.nan, frames), "not finite"),
        ("--white", frames[0, :, :, None].repeat(3, -1), "one value for each"),
        ("--repeats", frames[0], "two or more"),
        ("--repeats", frames[[0, 0]], "separate exposures"),
        ("--repeats", frames * [[[1]], [[0.7]]], "as bright as the first"),
        ("--repeats", np.stack([frames[0], np.roll(frames[1], 2, 1)]), "still"),
    ]:
        assert cause in calibrate(option, saved(tmp_path / "images.npy", images), refused=True)
    (tmp_path / "short.raw").write_bytes(packed(frames[0], 10)[:-5])
    assert "420x300" in calibrate("--white", tmp_path / "short.raw", refused=True)
    assert "lenslets" in calibrate("--white", tmp_path / "images.npy", base={"extends": "kinect2"}, refused=True)
    assert "time-of-flight" in calibrate("--flat-field", tmp_path / "images.npy", refused=True)
    assert not (tmp_path / "out.yaml").exists()


def test_analyze_refuses_a_light_field_camera(cli, tmp_path):
    assert "time-of-flight" in cli.refuses("analyze", "kinect2", "hci", "-o", tmp_path / "out.csv")
