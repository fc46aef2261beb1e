import random
import resource
import shutil
import subprocess
import time

import numpy as np
import pytest

import recipes
import studio
from recipes import contents, rooms, scenes_of


@pytest.fixture(scope="module")
def plain(cli, tmp_path_factory):
    """A recipe of six rooms, and the folder that one plain run of it leaves."""
    folder = tmp_path_factory.mktemp("plain")
    recipe = recipes.write(folder / "recipe.yaml", rooms(6, views=2), samples_per_view=2, augment="default")
    assert "Estimate from room-000000" in cli("generate", recipe, "-o", folder / "set").stderr
    return recipe, folder / "set"


@pytest.fixture
def copy(plain, tmp_path):
    return shutil.copytree(plain[1], tmp_path / "set")


def test_the_folder_holds_what_the_recipe_asks_for(cli, plain):
    recipe, folder = plain
    scenes = scenes_of(folder).values()
    assert len(list(folder.glob("transients/*/*.h5"))) == 12
    assert {scene["split"] for scene in scenes} == {"train", "val", "test"}
    sets = [studio.read(folder / scene["split"] / f"{scene['name']}.h5") for scene in scenes]
    assert all(data["raw"].shape == (4, 9, 24, 32) and len(set(data["scene_id"])) == 1 for data in sets)
    assert len({data["scene_id"][0] for data in sets}) == 6
    assert "complete and intact" in cli("verify", folder).stdout
    assert "made 0 scenes with 0 renders, and kept 6" in cli("generate", recipe, "-o", folder).stdout


@pytest.mark.parametrize("render", [{"noise_mm": 0.02}, {"rgb_spp": 100_000}])
def test_what_no_render_can_do_is_refused_before_the_set_is_touched(cli, plain, copy, tmp_path, render):
    recipe = recipes.write(tmp_path / "recipe.yaml", rooms(6, views=2), render=render)
    assert f"{next(iter(render))}: must be" in cli.refuses("generate", recipe, "-o", copy)
    assert contents(copy) == contents(plain[1])


@pytest.mark.parametrize(("fov_x_deg", "cone_deg"), [(70, 100), (120, 144)])
def test_a_room_lights_the_field_of_a_camera_without_an_emitter_and_no_more(cli, tmp_path, fov_x_deg, cone_deg):
    """The wide lens's diagonal is 2 atan(5/4 tan 60) = 130.4 degrees."""
    camera = {"extends": "sinusoid", "lens": {"size": [32, 24], "fov_x_deg": fov_x_deg}}
    recipe = recipes.write(tmp_path / "r.yaml", rooms(1), camera=camera, fields=["emitter_shadow"], split={"all": 1})
    cli("generate", recipe, "-o", tmp_path / "set")
    sample = studio.read(tmp_path / "set/all/room-000000.h5")
    assert sample["emitter"].tolist() == [[0, 0, 0, cone_deg]]
    assert not sample["emitter_shadow"].any()


def test_three_shards_at_once_give_the_plain_run(cli, plain, tmp_path):
    runs = [cli.start("generate", plain[0], "-o", tmp_path, "--shard", f"{i}/3", "--threads", 1) for i in range(3)]
    assert all("made 2 scenes" in run.communicate()[0] for run in runs)
    assert contents(tmp_path) == contents(plain[1])


def test_a_run_killed_at_random_moments_gives_the_plain_run(cli, plain, tmp_path):
    delays = random.Random(1)
    for files in (1, 3, 6, 8, 11, 14):
        run = cli.start("generate", plain[0], "-o", tmp_path)
        while run.poll() is None and len(list(tmp_path.rglob("*.h5"))) < files:
            time.sleep(0.002)
        time.sleep(delays.uniform(0, 0.03))
        run.kill()
        run.communicate()
        assert files > 1 or not (tmp_path / "manifest.json").exists()
    cli("generate", plain[0], "-o", tmp_path)
    assert contents(tmp_path) == contents(plain[1])


def test_more_scenes_change_none_and_fewer_lose_no_render(cli, plain, copy, tmp_path):
    def run(count):
        recipe = recipes.write(tmp_path / "r.yaml", rooms(count, views=2), samples_per_view=2, augment="default")
        output = cli("generate", recipe, "-o", copy).stdout
        cli("verify", copy)
        return output

    assert "made 1 scenes with 2 renders" in run(7)
    assert contents(plain[1], "*.h5").items() < contents(copy, "*.h5").items()
    run(2)
    assert len(list(copy.glob("transients/*/*.h5"))) == 4
    assert "made 4 scenes with 0 renders" in run(6)
    assert contents(plain[1]).items() < contents(copy).items()


def test_another_camera_augmentation_or_split_renders_nothing(cli, copy, tmp_path):
    other = {"type": "itof", "frequencies_hz": [20e6], "phases": 4, "lens": {"size": [20, 16], "fov_x_deg": 55}}
    recipe = recipes.write(tmp_path / "r.yaml", rooms(6, views=2), camera=[recipes.CAMERA, other], split={"all": 1})
    assert "made 6 scenes with 0 renders" in cli("generate", recipe, "-o", copy).stdout
    cli("verify", copy)
    assert studio.read(copy / "all/room-000000.camera1.h5")["raw"].shape == (2, 4, 16, 20)
    assert not list(copy.glob("train/*"))

    other["lens"]["fov_x_deg"] = 110
    recipe = recipes.write(tmp_path / "r.yaml", rooms(1, views=2), camera=other)
    assert "with 2 renders" in cli("generate", recipe, "-o", copy).stdout


def test_a_changed_model_is_rendered_again_and_a_broken_scene_stops_no_other(cli, tmp_path):
    def write_wall(z_m):
        (tmp_path / "wall.obj").write_text(f"v -9 -9 {z_m}\nv 9 -9 {z_m}\nv 0 20 {z_m}\nf 1 2 3\n")

    (tmp_path / "scenes").mkdir()
    studio.save(tmp_path / "scenes/a.yaml", studio.room() | {"objects": [{"mesh": "../wall.obj"}]})
    for index in range(4):
        studio.save(tmp_path / f"scenes/view{index}.yaml", studio.room(camera_x_m=index / 10))
    recipe, out = recipes.write(tmp_path / "r.yaml", [{"files": "scenes"}, rooms(1)]), tmp_path / "set"
    for z_m, renders in [(2, 6), (2, 0), (3, 1)]:
        write_wall(z_m)
        assert f"with {renders} renders" in cli("generate", recipe, "-o", out).stdout
        np.testing.assert_allclose(studio.read(out / scenes_of(out)["a"]["datasets"][0]["path"])["z_m"], z_m, 1e-5)
    assert len({scenes_of(out)[f"view{index}"]["split"] for index in range(4)}) == 1

    (tmp_path / "wall.obj").unlink()
    failed = cli("generate", recipe, "-o", out, status=2)
    assert "a failed: " in failed.stderr and "wall.obj: No such file" in failed.stderr
    assert "kept 5" in failed.stdout and not list(out.glob("*/a.h5"))
    assert "a: has not been generated" in cli("verify", out, status=2).stderr


def test_a_written_scene_file_is_the_scene_that_was_rendered(cli, plain, tmp_path):
    cli("scenes", plain[0], "-o", tmp_path / "scenes", "--only", "room-000002")
    assert sorted(path.name for path in (tmp_path / "scenes").iterdir()) == [f"room-000002-v00{n}.yaml" for n in (0, 1)]
    for scenes, name in [({"files": "scenes"}, "files"), (rooms(3, views=2), "rooms")]:
        cli("generate", recipes.write(tmp_path / "r.yaml", scenes, split={"train": 1}), "-o", tmp_path / name)
    written, generated = (
        studio.read(tmp_path / "files/train/room-000002-v001.h5"),
        studio.read(tmp_path / "rooms/train/room-000002.h5"),
    )
    for field in ("range_m", "scene_id"):
        np.testing.assert_array_equal(written[field][0], generated[field][1])


def test_verify_finds_damage_and_generate_repairs_it(cli, plain, copy):
    first, second = sorted(copy.glob("train/*.h5"))[:2]
    transient = next(copy.glob("transients/val/*.h5"))
    shutil.copy(first, copy / "test")
    second.unlink()
    transient.write_bytes(transient.read_bytes()[:-1] + b"?")
    problems = cli("verify", copy, status=2).stderr
    assert f"test/{first.name}: is not in the manifest" in problems
    assert f"{second.name}: is missing" in problems
    assert f"{transient.name}: differs from its checksum" in problems
    transient.unlink()
    assert "made 2 scenes with 1 renders" in cli("generate", plain[0], "-o", copy).stdout
    assert contents(plain[1]).items() < contents(copy).items()
    cli("verify", copy)

    manifest, ids = copy / "manifest.json", {scene["split"]: scene["scene_id"] for scene in scenes_of(copy).values()}
    manifest.write_text(manifest.read_text().replace(ids["test"], ids["train"]))
    assert "are the same scene" in cli("verify", copy, status=2).stderr


def test_a_write_that_fails_stops_the_run_and_damages_nothing(cli, plain, copy, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    recipe = recipes.write(tmp_path / "r.yaml", rooms(8, views=2), samples_per_view=2, augment="default")
    message = cli("generate", recipe, "-o", copy, status=1, preexec_fn=limit, restore_signals=False).stderr
    assert "File too large" in message and message.count("\n") == 1
    assert contents(copy) == contents(plain[1])


def test_a_full_disk_damages_nothing_and_a_small_one_stops_the_run_early(cli, plain, tmp_path):
    def on_disk(size, script):
        mount = f'mount -t tmpfs -o size={size} none "$1" && {script}'
        command = ["unshare", "-rm", "sh", "-c", mount, cli.path, tmp_path, *plain]
        return subprocess.run(command, capture_output=True, text=True)

    if not shutil.which("unshare") or on_disk("1m", "true").returncode != 0:
        pytest.skip("this machine lets no test mount a small disk of its own")
    small = on_disk(sum(path.stat().st_size for path in plain[1].rglob("*.h5")) // 2, '"$0" generate "$2" -o "$1"')
    assert small.returncode == 1 and "the disk is too small" in small.stderr
    full = on_disk(
        "16m",
        '"$0" generate "$2" -o "$1/set" --shard 0/2; cat /dev/zero > "$1/fill" 2>/dev/null; truncate -s -20K "$1/fill";'
        '"$0" generate "$2" -o "$1/set"; rm "$1/fill"; "$0" generate "$2" -o "$1/set" && diff -r "$1/set" "$3"',
    )
    assert full.returncode == 0 and "No space left on device" in full.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"scenes": rooms(2, kinds=["bedrom"])}, "did you mean bedroom?"),
        ({"scenes": [rooms(1), rooms(1)]}, "give each generator its own name"),
        ({"scenes": rooms(1, name="../up")}, "a name takes"),
        ({"scenes": rooms(1, models="nowhere")}, "is not a folder"),
        ({"scenes": {"files": "nothing.yaml"}}, "no such file or folder"),
        ({"split": {"train": 0.5, "test": 0.1}}, "must sum to 1"),
        ({"split": {"transients": 1}}, "uses this name"),
        ({"camera": "kinect3"}, "did you mean kinect2?"),
        ({"fields": ["normals"]}, "did you mean normal?"),
        ({"render": {"impulse_response": False}}, "the field raw needs it"),
        ({"render": {"impulse_response": False}, "fields": ["rgb", "saturated"]}, "the field saturated needs it"),
        ({"sample_per_view": 2}, "did you mean samples_per_view?"),
    ],
)
def test_a_bad_recipe_is_refused_before_anything_is_written(cli, tmp_path, settings, cause):
    recipe = recipes.write(tmp_path / "r.yaml", **({"scenes": rooms(1)} | settings))
    message = cli.refuses("generate", recipe, "-o", tmp_path / "set")
    assert cause in message and "r.yaml:" in message
    assert not (tmp_path / "set").exists()


def test_a_colour_render_is_made_again_once_the_light_is_needed(cli, tmp_path):
    def generate(impulse_response, fields):
        render = {"spp": 2, "max_bounces": 2, "rgb_spp": 1, "impulse_response": impulse_response}
        recipe = recipes.write(tmp_path / "r.yaml", rooms(1, kinds=["corner"]), render=render, fields=fields)
        return cli("generate", recipe, "-o", tmp_path / "set").stdout

    assert "with 1 render" in generate(False, ["rgb", "z_m"])
    assert "with 1 render" in generate(True, ["rgb", "raw"])
    assert "with 0 render" in generate(False, ["rgb"])


def test_bad_shards_and_a_strangers_folder_are_refused(cli, plain, tmp_path):
    assert "count from 0" in cli.refuses("generate", plain[0], "-o", tmp_path, "--shard", "3/3")
    assert "expected I/N" in cli.refuses("generate", plain[0], "-o", tmp_path, "--shard", "3")
    (tmp_path / "train").mkdir()
    (tmp_path / "train/mine.h5").write_text("precious")
    assert "generate did not write" in cli.refuses("generate", plain[0], "-o", tmp_path)


@pytest.mark.parametrize(("preset", "room"), [("two-minutes", "room-000009"), ("flat-sized", "moving-000028")])
def test_the_presets_plan_their_rooms(cli, tmp_path, preset, room):
    cli("scenes", preset, "-o", tmp_path, "--only", room)
    assert ("motion" in (tmp_path / f"{room}-v000.yaml").read_text()) == room.startswith("moving")
