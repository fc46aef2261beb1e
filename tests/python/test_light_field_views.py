"""Rendered light fields, and the samples that are made of them."""

import h5py
import numpy as np
import pytest

import echolux
import studio

WIDTH, HEIGHT, FOCAL_PX, BASELINE_M, FOCUS_M = 48, 40, 60.0, 0.05, 3.0
ALONG_Z = {"size": [WIDTH, HEIGHT], "fov_x_deg": 50, "position_m": [0, 0, 0], "look_at_m": [0, 0, 1], "up": [0, -1, 0]}
PATTERNS = {"texture": {"albedo_scale": [0.2, 1], "patterns": ["spots", "checks"], "size_m": 4}}


def array_camera(side=5, **views):
    return {
        "type": "light_field",
        "lens": {"size": [WIDTH, HEIGHT], "focal_px": FOCAL_PX},
        "views": {"grid": [side, side], "baseline_m": BASELINE_M, "focus_m": FOCUS_M} | views,
    }


def disparity_at(z_m):
    return BASELINE_M * FOCAL_PX * (1 / z_m - 1 / FOCUS_M)


def panel(z_m, material, left=-9, right=9, top=-9, bottom=9):
    corners = [[left, top, z_m], [right, top, z_m], [right, bottom, z_m], [left, bottom, z_m]]
    return {"quad": corners[::-1], "material": material}


def glowing(radiance):
    return {"albedo": 0, "emission": radiance}


def capture(objects, camera=None, lights=None, fields=("default", "views_disparity_px"), augment=None, **options):
    camera = camera or array_camera()
    scene = {"view": ALONG_Z, "objects": objects} | ({"lights": lights} if lights else {})
    return echolux.Camera(camera).capture(echolux.render(scene, camera, **options), fields=fields, augment=augment)


def steps(side=5):
    return [(row, column, np.array([column, row]) - side // 2) for row in range(side) for column in range(side)]


def centroid_px(picture):
    y, x = np.indices(picture.shape)
    return np.array([(picture * x).sum(), (picture * y).sum()]) / picture.sum()


def warp_error(views, disparity, usable):
    """The mean difference from the centre view of all views, each sampled where the disparity says."""
    y, x = np.indices(disparity.shape)
    errors = []
    for row, column, (right, down) in steps(len(views)):
        at_x, at_y = x - disparity * right, y - disparity * down
        inside = usable & (at_x >= 0) & (at_x < WIDTH - 1) & (at_y >= 0) & (at_y < HEIGHT - 1)
        left, top = at_x[inside].astype(int), at_y[inside].astype(int)
        u, v, view = (at_x[inside] - left)[:, None], (at_y[inside] - top)[:, None], views[row, column]
        upper = view[top, left] * (1 - u) + view[top, left + 1] * u
        lower = view[top + 1, left] * (1 - u) + view[top + 1, left + 1] * u
        errors.append(np.abs(upper * (1 - v) + lower * v - views[len(views) // 2, len(views) // 2][inside]).mean())
    return np.mean(errors)


@pytest.fixture(scope="module")
def room():
    return echolux.render(studio.room() | {"lights": {"environment": 1}}, array_camera())


@pytest.mark.parametrize("z_m", [1.3, 2.9, 7.0])
def test_a_point_moves_against_the_camera_by_its_disparity(z_m):
    half = z_m / 20
    sample = capture([panel(z_m, glowing(1), -half, half, -half, half)])
    assert sample["disparity_px"][HEIGHT // 2, WIDTH // 2] == pytest.approx(disparity_at(z_m), abs=1e-5)
    middle = np.array([WIDTH - 1, HEIGHT - 1]) / 2
    for row, column, step in steps():
        found = centroid_px(sample["views"][row, column, ..., 1])
        np.testing.assert_allclose(found, middle - disparity_at(z_m) * step, atol=0.02)
        assert sample["views_disparity_px"][row, column].max() == pytest.approx(disparity_at(z_m), abs=1e-4)


def test_what_the_centre_cannot_see_appears_in_the_other_views():
    # From the left, the lamp comes out from behind the screen. Its visible width follows from similar triangles.
    screen, lamp = panel(1, {"albedo": 0}, left=0), panel(4, glowing(1), left=0, right=1)
    views = capture([screen, lamp, panel(1, glowing(1), top=0.25)])["views"][2, :, :20, :, 1]
    white = views.max()
    widths_px = [max(0, (disparity_at(1) - disparity_at(4)) * -right) for right in range(-2, 3)]
    np.testing.assert_allclose(views.sum(axis=2).mean(axis=1) / white, widths_px, atol=0.05)


def test_a_wire_hides_the_wall_in_every_view():
    wire = panel(0.6, {"albedo": 0}, left=-0.006, right=0.006)
    views = capture([wire, panel(5, glowing(1))])["views"][..., 1]
    hidden_px = (1 - views / views.max()).sum(axis=3).mean(axis=2)
    np.testing.assert_allclose(hidden_px, 0.012 / 0.6 * FOCAL_PX, atol=0.08)


@pytest.mark.parametrize("material", [{"type": "mirror"}, {"type": "metal", "roughness": 0.04}])
def test_a_reflection_moves_as_its_image_behind_the_surface(material):
    lamp = {"sphere": {"center_m": [0, 0, -1.5], "radius_m": 0.2}, "material": glowing(1)}
    frame = panel(1.4, glowing(2), top=0.33)  # which sets the exposure
    sample = capture([panel(1.5, material), lamp, frame], spp=128)
    assert sample["disparity_px"][10, 10] == pytest.approx(disparity_at(1.5), abs=1e-5)
    peaks = [centroid_px(sample["views"][2, column, :30, :, 1] ** 3)[0] for column in range(5)]
    assert -np.polyfit(range(5), peaks, 1)[0] == pytest.approx(disparity_at(4.5), abs=0.08)


def test_shared_shading_agrees_with_a_path_tracer_in_every_view():
    scene = studio.room()["objects"]
    scene[0]["material"] = {"type": "plastic", "albedo": [0.6, 0.4, 0.2], "roughness": 0.15}
    scene[4]["material"] = {"type": "glass"}
    scene.append(panel(1.2, {"type": "thin_glass"}, left=-0.6, right=-0.1, top=-0.3, bottom=0.2))
    lights = {"environment": 0.5, "points": [{"position_m": [-1, -2, 0.5], "intensity": 8}]}
    shared, traced = (
        capture(scene, array_camera(3), lights, ["views"], **options)["views"]
        for options in [{}, {"unbiased": True, "spp": 64}]
    )
    shared *= traced.sum() / shared.sum()
    np.testing.assert_allclose(shared.mean(axis=(2, 3)), traced.mean(axis=(2, 3)), rtol=0.01)
    assert np.abs(shared - traced).mean(axis=(2, 3, 4)).max() < 0.05 * traced.mean()


@pytest.mark.parametrize("flip", [{}, {"horizontal": 1}, {"vertical": 1}])
def test_warping_by_the_true_disparity_gives_the_centre_view(room, flip):
    augment = PATTERNS | {"flip": flip, "colour": {"hue_deg": [20, 90], "channel_gain": [0.7, 1]}}
    sample = echolux.Camera(array_camera()).capture(room, augment=augment, fields=["default", "edge"])
    near_an_edge = np.any([np.roll(sample["edge"], (y, x), (0, 1)) for y in range(-3, 4) for x in range(-3, 4)], axis=0)
    usable = sample["valid"].astype(bool) & ~near_an_edge
    right, wrong = (warp_error(sample["views"], sign * sample["disparity_px"], usable) for sign in (1, -1))
    assert right < 0.015 * sample["views"].mean()
    assert right < wrong / 4


def test_texture_keeps_an_outline_between_pixels_and_spares_reflections():
    # Both panels are equally bright until texture darkens one, and the outline moves by 0.2 px from view to view.
    objects = [panel(2.5, {"albedo": 0.5}, left=0), panel(2.501, {"albedo": 0.5})]
    plain = {"texture": {"albedo_scale": [0.1, 1]}}
    rows = capture(objects, lights={"environment": 1}, augment=plain)["views"][2, ..., 1].mean(axis=1)
    places_px = ((rows - rows[:, -1:]) / (rows[:, :1] - rows[:, -1:])).sum(axis=1)
    np.testing.assert_allclose(np.diff(places_px), -disparity_at(2.5), atol=0.03)

    mirror = [panel(2, {"type": "mirror"})]
    bare, painted = (capture(mirror, lights={"environment": 1}, augment=how)["views"] for how in (None, PATTERNS))
    np.testing.assert_array_equal(bare, painted)


def test_colour_is_one_recorded_matrix_for_all_views(room):
    camera = echolux.Camera(array_camera())
    before = camera.capture(room)["views_clean"]
    after = camera.capture(room, augment={"color": {"hue_deg": 120, "saturation": 0.5, "channel_gain": [0.5, 0.9]}})
    unclipped = before.max(axis=-1) < 1
    np.testing.assert_allclose(after["views_clean"][unclipped], before[unclipped] @ after["drawn_colour"].T, atol=1e-6)
    turned = camera.capture(room, augment={"colour": {"hue_deg": 120}})["drawn_colour"]
    np.testing.assert_allclose(turned @ [1, 0, 0], [0, 1, 0], atol=1e-6)


def test_a_crop_and_a_smaller_grid_are_parts_of_the_whole(room):
    whole = echolux.Camera(array_camera()).capture(room)
    part = echolux.Camera(array_camera(3)).capture(room, augment={"crop": {"size": [20, 16]}})
    left, top = part["drawn_framing"][:2]
    np.testing.assert_array_equal(part["views"], whole["views"][1:4, 1:4, top : top + 16, left : left + 20])
    np.testing.assert_array_equal(part["view_grid"], [3, 3, BASELINE_M, FOCUS_M])


def test_every_interface_gives_the_same_lenslet_sample(cli, serve, tmp_path):
    camera = studio.save(
        tmp_path / "illum.yaml", {"extends": "lytro-illum", "lens": {"size": [24, 20], "focal_px": 25}}
    )
    scene = studio.save(tmp_path / "room.yaml", studio.room())
    cli("render", scene, "--camera", camera, "-o", tmp_path / "t.h5", "--threads", 1)
    cli("simulate", tmp_path / "t.h5", "--camera", camera, "--augment", "light-field", "-o", tmp_path / "set.h5")
    stored = {name: array[0] for name, array in studio.read(tmp_path / "set.h5").items()}
    assert stored["views"].shape == stored["views_clean"].shape == (9, 9, 20, 24, 3)
    assert 0 < np.abs(stored["views"] - stored["views_clean"]).mean() < 0.25 * stored["views_clean"].mean()

    studio.assert_same(stored, echolux.Camera(camera).capture(echolux.render(scene, camera), augment="light-field"))
    server = serve("--augment", "light-field", source=tmp_path / "t.h5", camera=camera)
    studio.assert_same(stored, echolux.Client(server.url).sample(0))
    assert "simulate" in cli.refuses("decode", tmp_path / "t.h5", "-o", tmp_path / "decoded.h5")
    cli("decode", tmp_path / "set.h5", "-o", tmp_path / "decoded.h5")
    cli("preview", tmp_path / "decoded.h5", "-o", tmp_path / "sheet.png")
    for name in ["t.h5", "set.h5"]:
        cli("preview", tmp_path / name, "-o", tmp_path / "sheet.png")
        assert "9x9" in cli("info", tmp_path / name).stdout


def test_the_file_is_as_documented(room, tmp_path):
    room.save(tmp_path / "t.h5")
    with h5py.File(tmp_path / "t.h5") as file:
        codes = np.cumsum(file["light_fields/0/rgb"][()] - np.uint16(128), axis=0, dtype=np.uint16)
    views = echolux.Camera(array_camera()).capture(room)["views_clean"]
    np.testing.assert_allclose(np.minimum((codes / 1024) ** 2, 1).reshape(views.shape), views, atol=1e-7)


def test_one_recipe_feeds_both_kinds_of_camera(cli, tmp_path):
    cameras = [studio.camera(), array_camera(3)]
    recipe = {
        "scenes": {"files": "room.yaml"},
        "camera": cameras,
        "fields": ["raw", "views", "z_m"],
        "render": {"spp": 4},
    }
    studio.save(tmp_path / "room.yaml", studio.room())
    cli("generate", studio.save(tmp_path / "recipe.yaml", recipe), "-o", tmp_path / "set")
    tof, light_field = (studio.read(tmp_path / f"set/train/room.camera{index}.h5") for index in (0, 1))
    assert tof["raw"].any()
    assert light_field["views"].shape == (1, 3, 3, HEIGHT, WIDTH, 3)
    assert light_field["z_m"][0, 5, 20] == pytest.approx(3.5)


def test_a_folder_of_views_stands_in_for_a_render(cli, data, tmp_path):
    folder = data / "hci" / "antinous_crop"
    cli("simulate", folder, "--camera", "lytro-illum", "-o", tmp_path / "set.h5")
    sample = studio.read(tmp_path / "set.h5")
    assert sample["valid"].all()
    assert (sample["disparity_px"].min(), sample["disparity_px"].max()) == pytest.approx((-2.87, 1.81), abs=0.01)
    assert np.abs(sample["views"] - sample["views_clean"]).mean() < 0.2 * sample["views_clean"].mean()
    cli("decode", folder, "-o", tmp_path / "decoded.h5")
    cli("preview", tmp_path / "decoded.h5", "-o", tmp_path / "sheet.png")
    assert "texture" in cli.refuses("simulate", folder, "--camera", "hci", "--augment", "default", "-o", tmp_path / "x")


def test_an_exported_folder_comes_back_with_its_geometry_and_its_gaps(cli, room, tmp_path):
    camera = studio.save(tmp_path / "array.yaml", array_camera())
    room.save(tmp_path / "t.h5")
    cli("simulate", tmp_path / "t.h5", "--camera", camera, "-o", tmp_path / "set.h5")
    cli("export", tmp_path / "set.h5", "--format", "hci", "-o", tmp_path / "hci")
    (truth,) = (tmp_path / "hci").rglob("gt_disp_lowres.pfm")
    truth.write_bytes(truth.read_bytes()[:-4] + np.float32("nan").tobytes())  # the top right pixel
    before = echolux.Camera(camera).capture(room)
    after = echolux.Camera(array_camera(baseline_m=1)).capture(echolux.load(truth.parent))
    assert (after["valid"][0, -1], after["disparity_px"][0, -1]) == (0, 0)
    np.testing.assert_allclose(after["view_grid"], before["view_grid"])
    np.testing.assert_allclose(after["z_m"][1:], before["z_m"][1:], rtol=1e-4)
    np.testing.assert_allclose(after["views"], before["views"], atol=0.005)
    view = truth.with_name("input_Cam000.png")
    assert "input" in cli.refuses("preview", truth.parent, "-o", view)
    assert "input" in cli.refuses("simulate", truth.parent, "--camera", camera, "-o", view)


def test_a_mismatch_of_camera_and_render_is_named(room, transients):
    for camera, source, fields, cause in [
        (array_camera(baseline_m=0.01), room, None, "0.05 m apart.*0.01 m apart"),
        (array_camera(7), room, None, "5x5 views.*7x7 views"),
        (array_camera(), echolux.load(transients / "a.h5"), None, "no light field"),
        (array_camera(), room, ["raw"], "needs a time-of-flight camera"),
        (array_camera(), room, ["white"], "needs a camera with lenslets"),
        ("sinusoid", room, ["views"], "needs a light-field camera"),
        ("sinusoid", room, ["raw"], "only colour was rendered"),
    ]:
        with pytest.raises(echolux.InputError, match=cause):
            echolux.Camera(camera).capture(source, fields=fields)
    with pytest.raises(echolux.InputError, match="only colour was rendered"):
        room.histogram()
    with pytest.raises(echolux.InputError, match="limited to 400 million"):
        echolux.render(studio.room(), array_camera(17) | {"lens": {"size": [4000, 4000], "focal_px": 900}})
