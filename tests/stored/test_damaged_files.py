"""Transients and datasets that were cut short, had a bit flipped, or were edited: an error, or the same numbers."""

import os
import shutil

import h5py
import numpy as np
import pytest

import echolux
from damage import FIXTURES, cap, cuts, flips, outcomes, refusal

TRANSIENT, DATASET = FIXTURES / "transient-1.h5", FIXTURES / "dataset-1.h5"


def all_of_transient(path):
    echolux.load(path).save(path.with_name("again.h5"))
    return path.with_name("again.h5").read_bytes()


def all_of_dataset(path):
    shards = echolux.Shards(path)
    return [{name: array.tobytes() for name, array in shards.sample(index).items()} for index in range(len(shards))]


@pytest.mark.parametrize(("source", "read"), [(TRANSIENT, all_of_transient), (DATASET, all_of_dataset)])
def test_cuts_and_flipped_bits_are_refused_or_change_nothing(tmp_path, source, read):
    data, path = source.read_bytes(), tmp_path / "bad.h5"
    whole = outcomes(path, [(0, data)], read)[0]
    assert not outcomes(path, cuts(data, 40), read)
    texts = data.index(b"GCOL")  # the one part that HDF5 has no checksum for
    for copies in [flips(data, 200), flips(data, 150, texts, texts + 100)]:
        assert all(outcomes(path, copies, lambda path: read(path) == whole).values())


def test_every_bit_of_a_chunk_counts(tmp_path):
    """Differences between views are near 128, where zlib's checksum misses some flips."""
    with h5py.File(TRANSIENT) as file:
        assert all(file[name].fletcher32 for name in arrays_in(TRANSIENT))
        chunk = file["light_fields/0/base_share"].id.get_chunk_info(0)
    copies = flips(TRANSIENT.read_bytes(), 100, chunk.byte_offset, chunk.byte_offset + chunk.size)
    assert not outcomes(tmp_path / "bad.h5", copies, lambda path: echolux.load(path) and None)


def test_a_damaged_list_of_fields_frees_no_stray_memory(cli, tmp_path):
    """glibc fills new memory with this byte, so that freeing a pointer that was never set crashes."""
    (tmp_path / "bad.h5").write_bytes(DATASET.read_bytes().replace(b"raw_direct", b"raw_dIrect"))
    assert "damaged" in cli.refuses("info", tmp_path / "bad.h5", env=os.environ | {"MALLOC_PERTURB_": "90"})


def test_a_changed_camera_is_noticed_and_can_be_meant(cli, tmp_path):
    views = (FIXTURES / "views-1.h5").read_bytes()
    (tmp_path / "bad.h5").write_bytes(views.replace(b"baseline_m: 0.1", b"baseline_m: 0.3"))
    assert "the attribute camera is damaged" in cli.refuses("decode", tmp_path / "bad.h5", "-o", tmp_path / "out.h5")
    with h5py.File(tmp_path / "bad.h5", "r+") as file:
        del file.attrs["camera_crc32"]
    cli("decode", tmp_path / "bad.h5", "-o", tmp_path / "out.h5")


def edited(source, folder, name, change):
    """A copy in which `change` has replaced an array, or an attribute "OBJECT@NAME". None deletes it."""
    with h5py.File(shutil.copy(source, folder / "bad.h5"), "r+") as file:
        owner, _, name = name.rpartition("@")
        holder = file[owner].attrs if owner else file
        values = change(np.array(holder[name]))
        del holder[name]
        if values is not None:
            holder[name] = values
    return folder / "bad.h5"


def arrays_in(path):
    with h5py.File(path) as file:
        names = []
        file.visit(names.append)
        return {name: file[name].dtype for name in names if isinstance(file[name], h5py.Dataset)}


def with_last(number):
    def change(values):
        values.flat[-1] = number
        return values

    return change


def assert_refused(read, path, words):
    with pytest.raises(echolux.InputError, match=f"bad.h5: .*{words}"):
        read(path)


def test_each_array_of_a_transient_needs_its_shape_and_type_and_no_nan(tmp_path):
    for name, dtype in arrays_in(TRANSIENT).items():
        if name.startswith(("slices/1", "slices/2")):
            continue
        changes = [lambda values: values[..., None], lambda values: values.astype(np.int64)]
        if name != "rgb":
            changes += [lambda values: None, lambda values: values[:-1]]
        if dtype.kind == "f":
            changes.append(with_last(np.nan))
        for change in changes:
            assert_refused(echolux.load, edited(TRANSIENT, tmp_path, name, change), name.split("/")[-2:][0])


@pytest.mark.parametrize(
    ("name", "number", "words"),
    [
        ("links/probe", 10**6, "links/probe holds a number that is not from 0"),
        ("links/count", 2**32 - 1, "links/count adds up"),
        ("returns/count", 1000, "returns/path_m is"),
        ("returns/bounces", 0, "returns/bounces holds"),
        ("returns/energy", -1, "returns/energy holds"),
        ("returns/path_m", np.inf, "returns/path_m holds"),
        ("probes/first_bin", 2**31 - 1, "probes/first_bin holds"),
        ("labels/object", 4, "labels/object holds a number that is not from 0 to 3"),
        ("light_fields/0/object", 999, "object holds"),
        ("objects/nyu40_class", 41, "nyu40_class holds"),
        ("emitters", 2, "share of 2"),
        ("probes@bin_width_m", 0, "bin_width_m"),
        ("slices/0@time_s", 1, "out of order"),
        ("slices/0@time_s", np.nan, "time_s"),
        ("/@lens", -50, "lens is impossible"),
        ("/@world_from_camera", 2, "not a rotation"),
        ("/@world_up", 0.5, "world_up"),
        ("/@format_version", 0, "format_version"),
        ("light_fields/0@view_grid", -1, "not a grid"),
        ("light_fields/0@radiance_of_white", 0, "radiance_of_white"),
    ],
)
def test_an_impossible_number_in_a_transient_is_named(tmp_path, name, number, words):
    assert_refused(echolux.load, edited(TRANSIENT, tmp_path, name, with_last(number)), words)


def test_a_view_far_narrower_than_a_cameras_pixel_is_refused_at_once(tmp_path):
    narrow = echolux.load(edited(TRANSIENT, tmp_path, "/@lens", lambda lens: lens + 1e10 * np.eye(11)[2]))
    camera = echolux.Camera({"extends": "sinusoid", "lens": {"size": [9, 7], "focal_px": 14}})
    assert "outside the rendered field" in refusal(lambda: camera.capture(narrow))


def test_each_field_of_a_dataset_needs_its_shape_and_no_nan(tmp_path):
    for name, dtype in arrays_in(DATASET).items():
        if "/" in name:
            continue
        changes = [lambda values: values[..., None], lambda values: values[:-1], lambda values: values[..., :-1]]
        if dtype == np.float32:
            changes.append(with_last(np.nan))
        for change in changes:
            assert_refused(all_of_dataset, edited(DATASET, tmp_path, name, change), "")


@pytest.mark.parametrize(
    ("name", "change", "command", "words"),
    [
        ("lens", lambda lens: lens + np.eye(11)[0], "export bad.h5 --format ply -o a", "but its lens is 13x9"),
        ("world_from_camera", lambda poses: 2 * poses, "export bad.h5 --format ply -o a", "not a rotation"),
        ("decoded_z_m", lambda z_m: z_m[:, :4], "evaluate bad.h5", "in other fields"),
        ("channels/phase_rad", lambda phases: phases[:2], "preview bad.h5 -o a.png", "phase_rad has the wrong shape"),
        ("emitter", with_last(np.nan), f"decode bad.h5 --camera {FIXTURES}/camera-1.yaml -o a.h5", "is impossible"),
    ],
)
def test_commands_refuse_a_dataset_that_contradicts_itself(cli, tmp_path, name, change, command, words):
    edited(DATASET, tmp_path, name, change)
    assert words in cli.refuses(*command.split(), cwd=tmp_path)


def test_texts_of_fixed_length_and_arrays_of_ones_own_are_accepted(tmp_path):
    path = edited(DATASET, tmp_path, "/@format", lambda text: np.bytes_(text.item()))
    with h5py.File(path, "r+") as file:
        file["mine"] = np.full((2, 5, 5), np.nan, np.float32)
    assert np.isnan(echolux.Shards(path).sample(1)["mine"]).all()


@pytest.mark.parametrize(
    ("source", "read", "name", "shape", "words"),
    [
        (TRANSIENT, echolux.load, "probes/count", (2**40,), "more than the file can hold"),
        (TRANSIENT, echolux.load, "returns/energy", (10**9,), "but the rest of the file makes it"),
        (DATASET, all_of_dataset, "raw", (2, 3, 2**31, 2**31), "more than the file can hold"),
        (DATASET, all_of_dataset, "decoded_z_m", (2, 9000, 9000), "with H from 1 to 8192"),
        (DATASET, all_of_dataset, "mine", (2, 2**31), "limited to 2147483647 numbers"),
    ],
)
def test_a_huge_declared_size_is_refused_at_once(tmp_path, source, read, name, shape, words):
    path = tmp_path / "bad.h5"
    with h5py.File(shutil.copy(source, path), "r+") as file:
        file.pop(name, None)
        file.create_dataset(name, shape, np.uint8, chunks=True)
    with path.open("r+b") as file:
        file.truncate(10 << 20)  # so that it could hold 11 GB
    assert words in refusal(lambda: read(path))


def test_links_cannot_make_a_small_transient_huge(tmp_path):
    with h5py.File(shutil.copy(TRANSIENT, tmp_path / "bad.h5"), "r+") as file:
        probes = file["slices/0/probes"]
        counts = np.full(len(probes["count"]), 10**7 // len(probes["count"]), np.uint32)
        probes["count"][()] = counts
        del probes["code"]
        probes.create_dataset("code", data=np.zeros(counts.sum(), np.uint8), compression="gzip")
        for index in range(3, 500):
            file[f"slices/{index}"] = file["slices/0"]
    assert "more than the file can hold" in refusal(lambda: echolux.load(tmp_path / "bad.h5"))


def test_an_array_cannot_read_another_file(tmp_path):
    (tmp_path / "secret").write_bytes(bytes(10000))
    with h5py.File(shutil.copy(TRANSIENT, tmp_path / "bad.h5"), "r+") as file:
        shape = file.pop("rgb").shape
        file.create_dataset("rgb", shape, np.float32, external=str(tmp_path / "secret"))
    assert_refused(echolux.load, tmp_path / "bad.h5", "rgb keeps its numbers in other files")


def test_a_surface_far_past_the_longest_path_is_stored_and_stops_only_sharp_codes(tmp_path):
    view = {"size": [4, 4], "fov_x_deg": 60, "position_m": [0, 0, 0], "look_at_m": [0, 0, 1]}
    with pytest.warns(UserWarning, match="max_path_m"):
        echolux.render({"view": view, "objects": [{"sphere": {"radius_m": 9e4}}]}, spp=1).save(tmp_path / "far.h5")
    far = echolux.load(tmp_path / "far.h5")
    assert far.range_m.min() == pytest.approx(9e4)
    assert "too far for a sharp code" in refusal(lambda: echolux.Camera("hamiltonian3").capture(far))


@pytest.mark.parametrize(
    ("options", "words"),
    [({"start_m": 1e30}, "within 1048576 bins"), ({"range_m": np.full((2, 2), 900)}, "within 1048576 bins")],
)
def test_a_histogram_that_no_file_could_hold_is_refused(options, words):
    assert words in refusal(lambda: echolux.from_histogram(np.ones((2, 2, 5)), 1e-3, fov_x_deg=60, **options))


def test_a_numpy_file_is_whole_or_refused(cli, tmp_path):
    np.save(tmp_path / "raw.npy", np.ones((3, 9, 12), np.float32))
    data = (tmp_path / "raw.npy").read_bytes()
    for bad in [data[:-1], data[:40], data.replace(b"(3, 9, 12), }" + b" " * 40, b"(" + b"1" * 51 + b"x")]:
        (tmp_path / "raw.npy").write_bytes(bad)
        command = ["decode", "raw.npy", "--camera", FIXTURES / "camera-1.yaml", "-o", "z.h5"]
        assert "raw.npy: is" in cli.refuses(*command, cwd=tmp_path, preexec_fn=cap)
