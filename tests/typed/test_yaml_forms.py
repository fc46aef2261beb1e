"""YAML as people save and type it gives the clean result, or a message that names the cause."""

import json

import numpy as np
import pytest
import yaml

import echolux
import recipes
import studio

CAMERA = """# Mine
type: itof
frequencies_hz: [80e6, 16e6]
phases_deg: [0, 22.5, 120, 240]
delay_s: -1.5e-10
sensor:
  exposure_s: [0.0005, 0.001]
  shot_noise: false
  read_noise_e: 10
"""
AUGMENTATION = """# Mine
texture:
  albedo_scale: [0.2, 0.9]
  patterns: [noise, stripes]
motion:
  camera_velocity_m_s: [0, 0, -1.5]
crop:
  size: [10, 8]
  center: false
"""
SCENE = """# Mine
view:
  size: [10, 8]
  fov_x_deg: 70.5
  position_m: [0, 0, 2]
  look_at_m: [0, 0, -1.5]
render: {max_bounces: 1}
objects:
  - mesh: modèles/my wall.obj
    face_normals: false
    material: {type: diffuse, albedo: 0.25}
"""
RECIPE = """# Mine
seed: 10
scenes:
  files: modèles/scene.yaml
camera:
  extends: sinusoid
  delay_s: -1.5e-10
render: {spp: 1, unbiased: false}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Far from the working folder, with accents and spaces in its path."""
    folder = tmp_path_factory.mktemp("typed") / "Zoë\u2019s files (1)"
    (folder / "modèles").mkdir(parents=True)
    (folder / "modèles" / "my wall.obj").write_text("v -9 -9 0\nv 9 -9 0\nv 0 9 1\nf 1 2 3\n")
    (folder / "modèles" / "scene.yaml").write_text(SCENE.replace("modèles/", ""))
    return folder


@pytest.fixture(scope="module")
def result_of(folder, tmp_path_factory):
    """The raw frames that come of a file's content."""
    wall = echolux.render(folder / "modèles" / "scene.yaml")

    def generate(path):
        out = tmp_path_factory.mktemp("set")
        assert echolux.generate(path, out).failures == []
        return studio.read(next(out.glob("train/*.h5")))

    readers = {
        CAMERA: lambda path: echolux.Camera(path).capture(wall),
        AUGMENTATION: lambda path: echolux.Camera("sinusoid").capture(wall, augment=path),
        SCENE: lambda path: echolux.Camera("sinusoid").capture(echolux.render(path)),
        RECIPE: generate,
    }

    def read(kind, content, name="my file.yaml"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return readers[kind](folder / name)["raw"]

    return read


FORMS = {
    "byte order mark": lambda text: "\ufeff" + text,
    "UTF-16 from PowerShell": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Latin-1 in a comment": lambda text: "# µs\n".encode("latin-1") + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r", 2),
    "no-break spaces": lambda text: text.replace("  ", "\xa0\xa0").replace(": ", ":\xa0").replace(", ", ",\xa0"),
    "tabs between words": lambda text: text.replace(": ", ":\t").replace(", ", ",\t"),
    "no space after commas": lambda text: text.replace(", ", ","),
    "minus sign": lambda text: text.replace("-1.5", "\u22121.5"),
    "numbers": lambda text: text.replace("80e6", "80_000_000").replace("16e6", "+1.6E+7").replace("0.2", ".2"),
    "leading zeros": lambda text: text.replace(" 10\n", " 010\n").replace("[10", "[010"),
    "no": lambda text: text.replace("false", "No"),
    "capitals": lambda text: "".join(line if "/" in line else line.upper() for line in text.splitlines(True)),
    "backslashes": lambda text: text.replace("modèles/", ".\\modèles\\"),
    "document marks": lambda text: f"%YAML 1.2\n---\n{text}...\n---\n",
    "JSON": lambda text: json.dumps(yaml.safe_load(text), indent="\t"),
}
KINDS = pytest.mark.parametrize(
    "kind", [CAMERA, AUGMENTATION, SCENE, RECIPE], ids=["camera", "augmentation", "scene", "recipe"]
)


@KINDS
def test_every_ordinary_form_gives_the_clean_result(result_of, kind):
    clean = result_of(kind, kind)
    assert clean.std() > 0
    for name, form in FORMS.items():
        np.testing.assert_array_equal(result_of(kind, form(kind), "my file.YML"), clean, name)


@KINDS
@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (lambda text: "", "my file.yaml: is empty"),
        (lambda text: text.replace("\n  ", "\n\t"), r"my file.yaml:\d+:1: .*indent with spaces, not tabs"),
        (lambda text: f"```yaml\n{text}```\n", "marks of a code block"),
        (lambda text: text.replace(":", " ="), "name: value"),
        (lambda text: text.replace(": ", ":"), "space after"),
        (lambda text: text.replace("1.5", "1,5"), "decimal point"),
        (lambda text: text + text, "is set twice"),
        (lambda text: f"{text}---\n{text}", "a second YAML document"),
        (lambda text: text.encode("utf-16-le"), "is not a text file"),
        (lambda text: b"\x89HDF\r\n", "is an HDF5 file"),
        (lambda text: ",", "a comma stands outside"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_names_its_cause(result_of, kind, form, cause):
    with pytest.raises(echolux.InputError, match=cause):
        result_of(kind, form(kind))


@pytest.mark.parametrize(
    ("kind", "old", "new", "cause"),
    [
        (CAMERA, "22.5", "22,5", "4:17: phases_deg: 22,5 could be one number or two"),
        (CAMERA, "[0.0005, 0.001]", "[0,001]", "0,001 could be one number or two"),
        (CAMERA, "[80e6, 16e6]", "[80,000,000]", "no mark for thousands"),
        (CAMERA, "[80e6, 16e6]", "80e6, 16e6", "A list goes in"),
        (CAMERA, "80e6", "80 MHz", 'found "80 MHz"; .* with no unit'),
        (CAMERA, "80e6, ", "80e6 ", "commas between"),
        (CAMERA, "-1.5", "+-1.5", "expected a number"),
        (CAMERA, "itof", "\u201citof\u201d", "typeset quotes"),
        (CAMERA, "sensor:", 'description: "mine\nsensor:', "6:1: .*a quote is not closed"),
        (CAMERA, "sensor:", "optics:\nsensor:", "optics: the value is missing"),
        (CAMERA, CAMERA, SCENE, "this is a scene, but a camera is needed"),
        (AUGMENTATION, "[0.2, 0.9]", "[0,2, 0,9]", "decimal points"),
        (AUGMENTATION, "crop:", "colour: {}\ncolor: {}\ncrop:", "color: is set twice"),
        (AUGMENTATION, AUGMENTATION, CAMERA, "this is a camera, but an augmentation is needed"),
        (SCENE, "0.25", "0,25", "write a decimal point"),
        (SCENE, "modèles/my wall.obj", '"modèles\\my wall.obj"', "a backslash begins an escape"),
        (SCENE, "modèles/my wall.obj", '"modèles\\new.obj"', "a backslash begins an escape"),
        (SCENE, "modèles/my wall.obj", "\u201cmodèles/my wall.obj\u201d", "typeset quotes"),
        (SCENE, SCENE, RECIPE, "this is a recipe, but a scene is needed"),
        (RECIPE, RECIPE, AUGMENTATION, "this is an augmentation, but a recipe is needed"),
    ],
    ids=range(20),
)
def test_a_slip_is_never_misread(result_of, kind, old, new, cause):
    with pytest.raises(echolux.InputError, match=cause):
        result_of(kind, kind.replace(old, new))


def test_a_path_in_another_encoding_is_named(result_of):
    with pytest.raises(echolux.InputError, match=r"9:11: .* is not in UTF-8"):
        result_of(SCENE, SCENE.encode("cp1252"))


def test_paths_are_relative_to_the_file_that_names_them(cli, tmp_path, monkeypatch):
    (tmp_path / "cameras" / "base").mkdir(parents=True)
    (tmp_path / "cameras" / "base" / "code.csv").write_text("1\n0\n-1\n0\n")
    code = {"type": "correlations", "correlations": "code.csv"}
    studio.save(tmp_path / "cameras" / "base" / "a.yaml", {"extends": "deeptof", "code": code})
    # A file that has a preset's name is still that file, when it comes with its folder.
    studio.save(tmp_path / "cameras" / "kinect2", {"extends": "~/cameras/base/a.yaml", "lens": recipes.CAMERA["lens"]})
    recipes.write(tmp_path / "recipe.yaml", recipes.rooms(1), camera="cameras/kinect2", augment="none", seed=2**64 - 1)
    monkeypatch.setenv("HOME", str(tmp_path))
    cli("generate", "../../recipe.yaml", "-o", "set", cwd=tmp_path / "cameras" / "base")
    (made,) = (tmp_path / "cameras" / "base" / "set").glob("*/room-*.h5")
    assert studio.read(made)["raw"].shape == (1, 4, 24, 32)
