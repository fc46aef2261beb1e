"""What holds for any input, tried on seeded random ones."""

import shutil
import struct

import h5py
import numpy as np
import pytest
from PIL import Image

import echolux
import light_fields
import studio
from damage import FIXTURES

SEEDS = range(3)
ARRAY = {"type": "light_field", "views": {"grid": [3, 3], "baseline_m": 0.1, "focus_m": 3}}


def random_camera(draw, code):
    frequencies_hz = 4e6 * draw.choice(np.arange(2, 9), draw.integers(1, 4), replace=False)
    phases = code.get("order", int(draw.integers(3, 7)))
    if code["type"] != "impulse-sinusoid":
        frequencies_hz = frequencies_hz[:1]
    return {"type": "itof", "frequencies_hz": frequencies_hz.tolist(), "phases": phases, "code": code}


CODES = [{"type": "impulse-sinusoid"}, {"type": "square"}, {"type": "hamiltonian", "order": 4}]


@pytest.mark.parametrize("code", CODES, ids=lambda code: code["type"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_camera_is_linear_in_the_transient(tmp_path, seed, code):
    """Through another lens, too. Each return's energy and each probe's scale is one coordinate of the light."""
    draw = np.random.default_rng(seed)
    lens = {"size": draw.integers(5, 9, 2).tolist(), "fov_x_deg": 25}
    camera = echolux.Camera(random_camera(draw, code) | {"lens": lens})
    with h5py.File(FIXTURES / "transient-1.h5") as file:
        names = ["returns/energy", "probes/scale"]
        one, other = ({name: file[name][()] * draw.random(len(file[name])) for name in names} for _ in range(2))

    def measure(a, b):
        with h5py.File(shutil.copy(FIXTURES / "transient-1.h5", tmp_path / "t.h5"), "r+") as file:
            for name in names:
                file[name][()] = a * one[name] + b * other[name]
        return camera.capture(echolux.load(tmp_path / "t.h5"))["raw_clean"]

    a, b = draw.uniform(0.1, 10, 2)
    both = measure(a, b)
    assert np.abs(both).max() > 0.01
    np.testing.assert_allclose(both, a * measure(1, 0) + b * measure(0, 1), atol=1e-5 * np.abs(both).max())


@pytest.mark.parametrize("code", CODES, ids=lambda code: code["type"])
@pytest.mark.parametrize("seed", SEEDS)
def test_decode_of_simulate_returns_the_depth(cli, tmp_path, seed, code):
    draw = np.random.default_rng(seed)
    decoder = {"decoder": {"type": "lookup"}} if code["type"] == "square" else {}  # or else it wiggles
    camera = studio.save(tmp_path / "camera.yaml", random_camera(draw, code) | decoder)
    shape = draw.integers(1, 40, 2)
    z_m = draw.uniform(0.5, 2.5, shape) * (draw.random(shape) > 0.1)
    echolux.from_depth(z_m=z_m, albedo=draw.uniform(0.05, 1, shape), fov_x_deg=10).save(tmp_path / "t.h5")
    cli("simulate", tmp_path / "t.h5", "--camera", camera, "--fields", "raw", "-o", tmp_path / "raw.h5")
    cli("decode", tmp_path / "raw.h5", "--camera", camera, "-o", tmp_path / "z.h5")
    np.testing.assert_allclose(studio.read(tmp_path / "z.h5")["decoded_z_m"][0], z_m, atol=2e-3)


@pytest.mark.parametrize("seed", SEEDS)
def test_transients_datasets_and_cameras_come_back_unchanged(cli, tmp_path, seed):
    draw = np.random.default_rng(seed)
    shape = draw.integers(1, 70, 3)
    histogram = draw.random(shape) * (draw.random(shape) > draw.random())
    transient = echolux.from_histogram(histogram, draw.uniform(0.01, 0.1), start_m=1, fov_x_deg=20)
    transient.save(tmp_path / "a.h5")
    echolux.load(tmp_path / "a.h5").save(tmp_path / "b.h5")
    assert (tmp_path / "a.h5").read_bytes() == (tmp_path / "b.h5").read_bytes()

    camera = echolux.Camera(random_camera(draw, CODES[seed]) | {"sensor": {"read_noise_e": 5, "adc": {"bits": 12}}})
    (tmp_path / "camera.yaml").write_text(camera.yaml)
    assert echolux.Camera(tmp_path / "camera.yaml").yaml == camera.yaml
    cli("simulate", tmp_path / "b.h5", "--camera", tmp_path / "camera.yaml", "--seed", seed, "-o", tmp_path / "set.h5")
    sample = camera.capture(transient, seed)
    studio.assert_same(echolux.Shards(tmp_path / "set.h5").sample(0), sample)
    studio.assert_same({name: array[0] for name, array in studio.read(tmp_path / "set.h5").items()}, sample)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_hci_folder_comes_back_through_a_dataset(cli, tmp_path, seed):
    draw = np.random.default_rng(seed)
    views, truth = light_fields.layers(*draw.uniform(-1, 1, 2), grid=(3, 3), size=draw.integers(20, 40, 2))
    truth[draw.random(truth.shape) < 0.1] += 0.5
    source = light_fields.save(tmp_path / "views", views)
    (source / "gt_disp_lowres.pfm").write_bytes(light_fields.pfm(truth))
    camera = studio.save(tmp_path / "camera.yaml", ARRAY)
    cli("simulate", source, "--camera", camera, "--fields", "views,disparity_px,valid", "-o", tmp_path / "set.h5")
    cli("export", tmp_path / "set.h5", "--format", "hci", "-o", tmp_path / "out")
    for path in source.glob("*.png"):
        np.testing.assert_array_equal(Image.open(tmp_path / "out/frame-000000" / path.name), Image.open(path))
    assert (
        (tmp_path / "out/frame-000000/gt_disp_lowres.pfm")
        .read_bytes()
        .endswith(light_fields.pfm(truth)[-4 * truth.size :])
    )
    with pytest.raises(echolux.InputError, match="use the folder in place of a transient"):
        echolux.load(source).save(tmp_path / "t.h5")


@pytest.mark.parametrize(("white", "channels"), [(255, 3), (1023, 3), (65535, 3), (65535, 1)])
def test_a_pnm_keeps_its_levels(tmp_path, white, channels):
    levels = np.rint(white * light_fields.srgb(light_fields.layers(0.5, grid=(3, 3))[0][..., :channels]))
    for index, view in enumerate(levels.reshape(9, *levels.shape[2:])):
        header = f"P{6 if channels == 3 else 5}\n# a view\n{view.shape[1]} {view.shape[0]}\n{white}\n"
        (tmp_path / f"view{index}.ppm").write_bytes(
            header.encode() + view.astype(">u2" if white > 255 else "u1").tobytes()
        )
    camera = echolux.Camera(ARRAY)
    views = camera.capture(echolux.load(tmp_path), fields=["views_clean"])["views_clean"]
    np.testing.assert_allclose(light_fields.srgb(views), np.broadcast_to(levels / white, views.shape), atol=2e-5)


def ply(points, faces, order, element="face"):
    name = {"": "ascii", "<": "binary_little_endian", ">": "binary_big_endian"}[order]
    header = f"ply\nformat {name} 1.0\nelement vertex {len(points)}\nproperty uchar quality\n"
    header += "".join(f"property double {axis}\n" for axis in "xyz")
    header += f"element {element} {len(faces)}\nproperty list short int vertex_indices\nend_header\n"
    # The first byte is that of a line end, which a reader must not take for part of the header.
    rows = [("B3d", 10, *point) for point in points.tolist()] + [(f"h{len(face)}i", len(face), *face) for face in faces]
    if order:
        return header.encode() + b"".join(struct.pack(order + kinds, *row) for kinds, *row in rows)
    return (header + "".join(" ".join(map(str, row)) + "\n" for _, *row in rows)).replace("\n", "\r\n").encode()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_polygon_is_the_same_in_every_kind_of_model(tmp_path, seed):
    """A star with random rays, as one face that is not convex, and as triangles about its middle."""
    draw = np.random.default_rng(seed)
    count = int(draw.integers(5, 30))
    angles = 2 * np.pi * np.arange(count) / count
    points = np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1) * draw.uniform(0.2, 1, (count, 1))
    points = np.vstack([points, [0, 0, 0]]).astype(np.float32)
    fan = [[count, k, (k + 1) % count] for k in range(count)]
    lines = [f"v {x} {y} {z}" for x, y, z in points] + [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in fan]
    models = {
        "fan.obj": "\n".join(lines).encode(),
        "fan.stl": bytes(80)
        + struct.pack("<I", count)
        + b"".join(bytes(12) + points[f].tobytes() + bytes(2) for f in fan),
        "strips.ply": ply(points, [[k for _, a, b in fan for k in (a, count, b, -1)]], "<", "tristrips"),
    } | {f"star{k}.ply": ply(points, [range(count)], order) for k, order in enumerate(["", "<", ">"])}
    view = {"size": [40, 40], "fov_x_deg": 30, "position_m": [0.01, 0.02, -4], "look_at_m": [0.01, 0.02, 0]}
    seen = []
    for name, data in models.items():
        (tmp_path / name).write_bytes(data)
        scene = {"view": view, "render": {"max_bounces": 1}, "objects": [{"mesh": str(tmp_path / name)}]}
        seen.append(echolux.render(scene, spp=1).range_m)
        np.testing.assert_allclose(seen[-1], seen[0], atol=1e-5, err_msg=name)
    assert 0.05 < np.mean(seen[0] > 0) < 0.7
