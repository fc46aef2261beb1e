"""Models, pictures and Mitsuba files that were cut short or altered, or that declare far too much."""

import json
import os
import shutil
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import echolux
from damage import SEEDS, capped, cuts, flips, outcomes, refusal

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

VIEW = {"size": [8, 8], "fov_x_deg": 25, "position_m": [0.5, 0.5, -4], "look_at_m": [0.5, 0.5, 0]}
SQUARE = [[-1, -1, 0], [2, -1, 0], [2, 2, 0], [-1, 2, 0]]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SEEDS, tmp_path, dirs_exist_ok=True)


def render(thing):
    return echolux.render({"view": VIEW, "render": {"max_bounces": 1}, "objects": [thing]}, spp=1)


def ranges_of(path):
    return render({"mesh": str(path)}).range_m.copy()


def albedos_of(path):
    return render({"quad": SQUARE, "material": {"texture": str(path)}}).albedo.copy()


@pytest.mark.parametrize("name", sorted(path.name for path in SEEDS.glob("model*")))
def test_a_damaged_model_never_crashes_and_a_cut_shows(folder, name):
    path = folder / name
    data, whole = path.read_bytes(), ranges_of(path)
    for size, ranges in outcomes(path, cuts(data, 25), ranges_of).items():
        if path.suffix != ".obj":  # which declares no size
            np.testing.assert_array_equal(ranges, whole, f"cut to {size} bytes")
    assert all(np.isfinite(ranges).all() for ranges in outcomes(path, flips(data, 25), ranges_of).values())


@pytest.mark.parametrize("ending", ["v 1 0.", "f 1 2", "f 1/1/1 2/2/1 3/1", "f 1/1 2/2 3/", "\0" * 100])
def test_half_an_obj_statement_shows_the_cut(folder, ending):
    (folder / "cut.obj").write_text((SEEDS / "model.obj").read_text() + ending)
    assert "cut.obj: " in refusal(lambda: ranges_of(folder / "cut.obj"))


def test_a_model_that_kills_its_importer_is_refused(folder):
    """A node that holds itself, and thirty nodes that each hold the next twice."""
    text = (SEEDS / "model.dae").read_text()
    doubling = "".join(f'<node id="n{k}">' + f'<instance_node url="#n{k + 1}"/>' * 2 + "</node>" for k in range(30))
    for nodes in ['<node id="n0"><instance_node url="#n0"/></node>', doubling + '<node id="n30"/>']:
        library = f"<library_nodes>{nodes}</library_nodes><library_visual_scenes>"
        bad = text.replace("</node>", '<instance_node url="#n0"/></node>').replace("<library_visual_scenes>", library)
        (folder / "bad.dae").write_text(bad)
        assert "bad.dae: cannot be read as a model" in refusal(lambda: ranges_of(folder / "bad.dae"))


def test_a_model_cannot_wait_on_a_pipe(folder):
    os.mkfifo(folder / "pipe")
    model = json.loads((SEEDS / "model.gltf").read_text())
    model["buffers"][0]["uri"] = "pipe"
    (folder / "bad.gltf").write_text(json.dumps(model))
    assert "cannot be read as a model" in refusal(lambda: ranges_of(folder / "bad.gltf"))


def test_too_many_triangles_are_refused_at_once(folder):
    (folder / "a.ply").write_text((SEEDS / "model.ply").read_text().replace("face 5", "face 50000001"))
    with (folder / "a.stl").open("wb") as file:
        file.write(bytes(80) + struct.pack("<I", 50_000_001))
        file.truncate(84 + 50 * 50_000_001)
    with (folder / "a.obj").open("wb") as file:
        file.truncate(5 << 30)
    model = json.loads((SEEDS / "model.gltf").read_text())
    corners = np.random.default_rng(0).random((30_000, 3), np.float32)
    corners.tofile(folder / "a.bin")
    model |= {
        "scenes": [{"nodes": list(range(6000))}],
        "nodes": [{"mesh": 0}] * 6000,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [model["accessors"][0] | {"count": len(corners)}],
        "bufferViews": [{"buffer": 0, "byteLength": corners.nbytes}],
        "buffers": [{"uri": "a.bin", "byteLength": corners.nbytes}],
    }
    (folder / "a.gltf").write_text(json.dumps(model))
    for name in ["a.ply", "a.stl", "a.gltf"]:
        assert "limited to 50 million triangles" in refusal(lambda name=name: ranges_of(folder / name))
    assert "limited to 4096 MB" in refusal(lambda: ranges_of(folder / "a.obj"))


def test_a_scenes_own_shapes_are_limited_too():
    def vases(count, points):
        vase = {"turned": {"outline_m": [[1, height] for height in range(points)], "sides": 1024}}
        return echolux.render({"view": VIEW, "objects": [vase] * count})

    assert "limited to 1000 points" in refusal(lambda: vases(1, 1001))
    assert "limited to 10000000 triangles" in refusal(lambda: vases(200, 100), memory_mb=1000)


def test_a_texture_coordinate_of_nan_is_harmless(folder):
    Image.new("RGBA", (2, 2), (255, 255, 255, 0)).save(folder / "holes.png")
    (folder / "a.obj").write_text((SEEDS / "model.obj").read_text().replace("vt 0 0", "vt nan inf"))
    thing = {"mesh": str(folder / "a.obj"), "material": {"texture": str(folder / "holes.png")}}
    assert capped(lambda: render(thing).range_m.max()) == 0


@pytest.mark.parametrize("name", sorted(path.name for path in SEEDS.glob("picture*") if "deep" not in path.name))
def test_a_damaged_picture_never_crashes_and_a_cut_shows(folder, name):
    path = folder / name
    data, whole = path.read_bytes(), albedos_of(path)
    accepted = outcomes(path, cuts(data, 30), albedos_of)
    assert all((albedos == whole).all() for albedos in accepted.values())
    altered = outcomes(path, flips(data, 30), albedos_of)
    assert not altered or path.suffix != ".png"  # the only one with checksums


def test_a_models_damaged_texture_is_an_error(folder):
    (folder / "picture.png").write_bytes((SEEDS / "picture.png").read_bytes()[:-30])
    assert "picture.png: is damaged" in refusal(lambda: ranges_of(folder / "model-painted.obj"))


def test_a_huge_picture_is_refused_at_once(folder):
    png = bytearray((SEEDS / "picture.png").read_bytes())
    png[16:20] = struct.pack(">I", 16385)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (folder / "a.png").write_bytes(png)
    assert "limited to 16384 pixels a side" in refusal(lambda: albedos_of(folder / "a.png"))
    (folder / "a.ppm").write_bytes(b"P6 16000 16000 255\n")
    assert "ends before its pixels" in refusal(lambda: albedos_of(folder / "a.ppm"))


def chain(count, link):
    return "".join(link.format(k, k + 1) for k in range(count))


SENSOR = '<sensor type="perspective"><film type="hdrfilm"><integer name="width" value="4"/></film></sensor>'
FIRST = '<bsdf type="diffuse" id="b0"/>'
VAST_SCENES = {
    "4000000 elements": FIRST + chain(25, '<bsdf type="blendbsdf" id="b{1}"><ref id="b{0}"/><ref id="b{0}"/></bsdf>'),
    "nested more than 32": FIRST + chain(100, '<bsdf type="twosided" id="b{1}"><ref id="b{0}"/></bsdf>'),
    "67108864 bytes": '<default name="a0x" value="text"/>' + chain(40, '<default name="a{1}x" value="$a{0}x$a{0}x"/>'),
    "1000000 tags": "<a/>" * 1_000_000,
    "10000 includes": '<include filename="scene-group.xml"/>' * 10_000,
    "more than 1000": chain(1001, '<default name="a{0}" value="1"/>'),
    "moves by more": '<shape type="cube"><transform name="to_world">' + '<scale x="1e8"/>' * 9 + "</transform></shape>",
}


@pytest.mark.parametrize("words", VAST_SCENES)
def test_a_small_mitsuba_file_cannot_stand_for_a_vast_one(folder, words):
    (folder / "bad.xml").write_text(f'<scene version="3.0.0">{SENSOR}{VAST_SCENES[words]}</scene>')
    assert words in refusal(lambda: echolux.render(folder / "bad.xml"))


def test_an_empty_mitsuba_file_is_refused(folder):
    (folder / "bad.xml").touch()
    assert "bad.xml:1: not valid XML" in refusal(lambda: echolux.render(folder / "bad.xml"))


def test_a_message_that_quotes_bytes_is_still_an_input_error(folder):
    (folder / "bad.xml").write_bytes(b'<scene version="3.0.0"><shape type="$\xff"/></scene>')
    assert "has no <default>" in refusal(lambda: echolux.render(folder / "bad.xml"))
