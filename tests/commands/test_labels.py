"""Labels are checked against each other, on sequences in generated rooms."""

import numpy as np
import pytest

import recipes
import studio

WALL, FLOOR, CEILING = 1, 2, 22
LABELS = [
    *("default", "normal", "albedo", "instance", "nyu40_class", "rgb", "points_m", "height_m", "gravity_normal"),
    *("floor_plane", "hha", "box_instance", "box_class", "camera_from_box", "flow_px", "flow_valid", "flow_occluded"),
    *("edge", "multipath", "saturated", "emitter_shadow", "specular"),
]


@pytest.fixture(
    scope="module", params=[("living_room", False, 0), ("flying_objects", True, 1)], ids=["still", "moving and flipped"]
)
def frames(request, cli, tmp_path_factory):
    kind, moving, flip = request.param
    folder = tmp_path_factory.mktemp("labels")
    scenes = recipes.rooms(1, name="a", kinds=kind, frames=2, frame_interval_s=0.2, moving=moving)
    camera = {"type": "itof", "frequencies_hz": [20e6], "phases": 3, "lens": {"size": [120, 90], "fov_x_deg": 80}}
    settings = {
        "fields": LABELS,
        "render": {"spp": 1, "rgb_spp": 1, "max_bounces": 2},
        "split": {"train": 1},
        "augment": {"flip": {"horizontal": flip}},
    }
    cli("generate", recipes.write(folder / "r.yaml", scenes, camera=camera, **settings), "-o", folder / "set")
    data = studio.read(folder / "set/train/a-000000.h5")
    return [{name: values[frame] for name, values in data.items()} for frame in range(2)]


def transformed(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def projected(frame, points):
    return (points @ frame["intrinsics"].T)[..., :2] / points[..., 2:]


def pixel_grid(frame):
    return np.moveaxis(np.indices(frame["z_m"].shape)[::-1], 0, -1)


def in_own_box(frame):
    """Each pixel's point in the frame of its object's box."""
    inverses = dict(zip(frame["box_instance"], np.linalg.pinv(frame["camera_from_box"]), strict=True))
    points = np.zeros_like(frame["points_m"])
    for instance in np.unique(frame["instance"]):
        pixels = frame["instance"] == instance
        points[pixels] = transformed(inverses[instance], frame["points_m"][pixels])
    return points


def test_points_lie_on_their_pixels_and_in_their_boxes(frames):
    frame = frames[0]
    assert frame["valid"].all() and frame["rgb"].mean() > 0.01
    np.testing.assert_allclose(projected(frame, frame["points_m"]), pixel_grid(frame), atol=1e-3)
    np.testing.assert_allclose(frame["points_m"][..., 2], frame["z_m"], rtol=1e-5)
    assert np.abs(in_own_box(frame)).max() < 1.01
    classes = dict(zip(frame["box_instance"], frame["box_class"], strict=True))
    np.testing.assert_array_equal(np.vectorize(classes.get)(frame["instance"]), frame["nyu40_class"])


def test_the_floor_has_height_zero_and_faces_up(frames):
    frame = frames[0]
    floor, walls = frame["nyu40_class"] == FLOOR, frame["nyu40_class"] == WALL
    assert floor.sum() > 100 and walls.sum() > 100
    np.testing.assert_allclose(frame["height_m"][floor], 0, atol=1e-4)
    np.testing.assert_allclose(
        frame["height_m"], transformed(frame["world_from_camera"], frame["points_m"])[..., 1], atol=1e-4
    )
    np.testing.assert_allclose(frame["normal"][floor] - frame["floor_plane"][:3], 0, atol=1e-2)
    np.testing.assert_allclose(frame["gravity_normal"][floor] - [0, -1, 0], 0, atol=1e-2)
    assert (frame["hha"][floor][:, 1:] == [0, 38]).all() and np.median(frame["hha"][walls][:, 2]) == 128
    np.testing.assert_allclose(
        frame["hha"][..., 0], np.minimum(255, 31000 / np.maximum(100 * frame["z_m"], 100)), atol=0.51
    )


def test_flow_warps_one_frame_to_the_next(frames):
    now, later = frames
    assert np.median(np.linalg.norm(now["flow_px"], axis=-1)) > 1 and not later["flow_valid"].any()
    target = np.rint(pixel_grid(now) + now["flow_px"]).astype(int)
    inside = ((target >= 0) & (target < [120, 90])).all(axis=-1)
    x, y = np.moveaxis(np.where(inside[..., None], target, 0), -1, 0)
    seen = (now["flow_valid"] == 1) & (now["flow_occluded"] == 0)
    same = inside & (later["instance"][y, x] == now["instance"])
    assert seen.mean() > 0.7 and same[seen].all() and seen[same].mean() > 0.95 and (inside & ~seen).any()

    # The same place on the same object, to within the footprint of the pixel to which the flow was rounded.
    boxes = dict(zip(later["box_instance"], later["camera_from_box"], strict=True))
    for instance in np.unique(now["instance"][seen]):
        pixels = seen & (now["instance"] == instance)
        moved = transformed(boxes[instance], in_own_box(now)[pixels])
        np.testing.assert_allclose(projected(later, moved), (pixel_grid(now) + now["flow_px"])[pixels], atol=0.02)
        assert np.median(np.linalg.norm(moved - later["points_m"][y, x][pixels], axis=-1) / moved[:, 2]) < 0.05


def test_poses_reproject_the_shell(frames):
    now, later = frames
    shell = np.isin(now["nyu40_class"], [WALL, FLOOR, CEILING])
    later_from_now = np.linalg.inv(later["world_from_camera"]) @ now["world_from_camera"]
    reprojected = projected(later, transformed(later_from_now, now["points_m"][shell]))
    np.testing.assert_allclose(reprojected, (pixel_grid(now) + now["flow_px"])[shell], atol=0.01)


def test_masks_mark_steps_multipath_and_saturation(cli, tmp_path):
    def simulate(scene, camera):
        camera = studio.save(tmp_path / "camera.yaml", camera)
        cli(
            "render",
            studio.save(tmp_path / "scene.yaml", scene),
            "--camera",
            camera,
            "--spp",
            4,
            "-o",
            tmp_path / "t.h5",
        )
        fields = "default,instance,edge,multipath,saturated"
        cli("simulate", tmp_path / "t.h5", "--camera", camera, "--fields", fields, "-o", tmp_path / "d.h5")
        return {name: values[0] for name, values in studio.read(tmp_path / "d.h5").items()}

    scene = studio.room()
    scene["objects"].append({"sphere": {"center_m": [-0.1, -0.1, 0.25], "radius_m": 0.03}, "material": {"albedo": 1}})
    sample = simulate(scene, studio.camera())
    ball, edge = sample["instance"] == studio.BALL, sample["edge"] == 1
    assert edge[:, 1:][ball[:, 1:] != ball[:, :-1]].all() and edge.mean() < 0.1
    assert not edge[:10, 60:].any()  # the crease between two walls
    np.testing.assert_array_equal(sample["saturated"], (sample["raw"] == 32767).any(axis=0))
    assert sample["saturated"].any()
    floor, lit = sample["instance"] == 1, np.abs(sample["raw_direct"]).max(axis=0) > 0
    assert sample["multipath"][floor].mean() > 0.2 and sample["multipath"][ball & lit & ~edge].mean() < 0.05
    assert not simulate(scene | {"render": {"max_bounces": 1}}, studio.camera())["multipath"].any()
