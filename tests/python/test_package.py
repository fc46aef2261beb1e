"""The Python package, without PyTorch."""

import gc
import os
import pickle
import shutil
import signal
import threading
import time

import numpy as np
import pytest

import echolux
import studio
from damage import SANITIZED


@pytest.mark.parametrize("augment", [None, "default", "flat"])
def test_python_and_the_command_line_give_the_same_arrays(cli, transients, small_camera, tmp_path, augment):
    options = ["--samples", 2, "--seed", 3, "--epoch", 4, *(["--augment", augment] if augment else [])]
    cli("simulate", transients, "--camera", small_camera, "-o", tmp_path / "set.h5", *options)
    stored = {name: array[4] for name, array in studio.read(tmp_path / "set.h5").items()}

    studio.assert_same(echolux.TransientSet(transients, small_camera, augment).sample(4, seed=3, epoch=4), stored)
    studio.assert_same(echolux.Shards(tmp_path).sample(4), stored)
    if augment != "flat":
        transient = echolux.load(transients / "b.h5")
        studio.assert_same(echolux.Camera(small_camera).capture(transient, 3, 4, 4, augment), stored)


def test_dicts_and_files_give_the_same_render(transients, tmp_path):
    scene = studio.room()
    scene["view"]["position_m"] = np.zeros(3)
    echolux.render(scene, camera=studio.camera(), spp=8).save(tmp_path / "a.h5")
    assert (tmp_path / "a.h5").read_bytes() == (transients / "a.h5").read_bytes()


def test_the_histogram_starts_at_twice_the_range():
    transient = echolux.render(studio.room() | {"render": {"max_bounces": 1}})
    histogram = transient.histogram(bin_width_m=0.02)
    assert histogram.shape[:2] == transient.range_m.shape == (studio.HEIGHT, studio.WIDTH)
    assert np.median(np.abs((histogram.argmax(axis=2) + 0.5) * 0.02 - 2 * transient.range_m)) < 0.015


def test_arrays_are_not_copied_and_outlive_their_source(transients, small_camera):
    transient = echolux.load(transients / "a.h5")
    assert np.shares_memory(transient.range_m, transient.range_m)
    range_m, sample = transient.range_m, echolux.Camera(small_camera).capture(transient, fields=["range_m", "raw"])
    assert not sample["raw"].flags.owndata and not range_m.flags.writeable
    del transient
    gc.collect()
    np.testing.assert_array_equal(sample["range_m"], range_m)


def test_changing_a_sample_does_not_change_the_next(transients, small_camera):
    source = echolux.TransientSet(transients, small_camera)
    expected = {name: array.copy() for name, array in source.sample(0).items()}
    for array in source.sample(0).values():
        array[...] = 0
    studio.assert_same(source.sample(0), expected)


def test_decode_repeats_the_decoded_field(transients, small_camera):
    camera = echolux.Camera(small_camera)
    sample = camera.capture(echolux.load(transients / "a.h5"))
    np.testing.assert_array_equal(camera.decode(sample["raw"]), sample["decoded_z_m"])
    other = echolux.Camera("kinect2").decode(sample["raw"].astype(float), sample["lens"], sample["emitter"])
    np.testing.assert_array_equal(other, sample["decoded_z_m"])


def test_errors_are_exceptions(transients, small_camera, tmp_path):
    camera, transient = echolux.Camera(small_camera), echolux.load(transients / "a.h5")
    for action, words in [
        (lambda: echolux.load(tmp_path / "absent.h5"), "No such file"),
        (lambda: echolux.Camera("kinekt2"), "did you mean kinect2"),
        (lambda: echolux.Camera({"extends": "kinect2", "phasez": 3}), "did you mean phases"),
        (lambda: echolux.render(studio.room(), spp=0), "spp must be from 0.01"),
        (lambda: echolux.render({"view": object()}), "cannot hold"),
        (lambda: echolux.TransientSet(tmp_path, camera), "holds no .h5 files"),
        (lambda: camera.capture(transient, fields="raw,zz"), 'no field "zz"'),
        (lambda: camera.capture(transient, seed=-1), "seed must be from 0"),
        (lambda: camera.capture(transient, augment={"crop": {"size": [101, 5]}}), "does not fit"),
        (lambda: camera.capture(transient, augment={"motion": {"object_ids": 6}}), "has only 5"),
        (lambda: camera.capture(transient, augment={"texture": {"albedo_scale": [1, 0]}}), "lowest, highest"),
        (lambda: camera.decode(np.zeros((9, 3, 3))), "expected raw frames of shape"),
        (lambda: transient.histogram(bin_width_m=0), "must be above 0"),
    ]:
        with pytest.raises(echolux.InputError, match=words):
            action()


def test_another_thread_runs_during_a_render_and_ctrl_c_stops_it():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs start with it ignored
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        echolux.render(studio.room(), spp=100_000, unbiased=True)  # minutes of work


def test_a_set_survives_pickling_and_a_change_of_folder(transients, small_camera, monkeypatch, tmp_path):
    monkeypatch.chdir(transients)
    source = echolux.TransientSet(".", small_camera, "default")
    monkeypatch.chdir(tmp_path)
    studio.assert_same(pickle.loads(pickle.dumps(source)).sample(5), source.sample(5))


def test_the_cache_keeps_to_its_cap_and_changes_nothing(transients, small_camera):
    small, large = (echolux.TransientSet(transients, small_camera, "default", cache_mb=cap) for cap in (2, 100))
    for index in (0, 1, 2, 4, 3, 3):
        studio.assert_same(small.sample(index), large.sample(index))
        assert 0 < small.cached_bytes <= 2 << 20
    assert large.cached_bytes > 2 << 20


def test_a_replaced_transient_is_noticed(transients, small_camera, tmp_path):
    shutil.copy(transients / "a.h5", tmp_path)
    source = echolux.TransientSet(tmp_path, small_camera)
    shutil.copy(transients / "b.h5", tmp_path / "a.h5")
    with pytest.raises(echolux.InputError, match="has changed"):
        source.sample(0)


def wait_for(child):
    deadline = time.monotonic() + 60
    while not (done := os.waitpid(child, os.WNOHANG))[0]:
        if time.monotonic() > deadline:
            os.kill(child, signal.SIGKILL)
        time.sleep(0.001)
    return done[1]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_thousand_forks_during_parallel_work_all_make_their_sample(small_camera, tmp_path):
    camera = echolux.Camera(studio.camera() | {"lens": {"size": [24, 20], "focal_px": 17, "center_px": [12, 10]}})
    echolux.render(studio.room(), camera, spp=2).save(tmp_path / "t.h5")
    source = echolux.TransientSet(tmp_path, camera, "default", cache_mb=0)  # so each sample uses HDF5 too
    stop = threading.Event()

    def keep_busy():
        while not stop.is_set():
            source.sample(0)

    other = threading.Thread(target=keep_busy)
    other.start()
    try:
        for index in range(30 if SANITIZED else 1000):  # ASan makes a fork take about a second
            expected = source.sample(index, fields="raw")["raw"]
            if (child := os.fork()) == 0:
                same = False
                try:
                    same = np.array_equal(source.sample(index, fields="raw")["raw"], expected)
                finally:
                    os._exit(not same)
            assert wait_for(child) == 0
    finally:
        stop.set()
        other.join()
