"""Echolux elsewhere: installed outside the checkout, inside another program's process, and on an old processor."""

import os
import platform
import re
import shutil
import subprocess
import sys

import h5py
import numpy as np
import pytest

import echolux
import studio


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(cli, tmp_path_factory):
    """Moved after it is installed, as a package manager would."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", cli.path.parent, "--prefix", folder / "staged")
    return (folder / "staged").rename(folder / "my libraries")


def test_the_package_names_no_path_in_the_checkout(prefix, pytestconfig):
    files = list(prefix.glob("lib*/**/Echolux/*.cmake"))
    assert files
    assert [file.name for file in files if str(pytestconfig.rootpath) in file.read_text()] == []


def test_the_installed_program_knows_the_bundled_scene(prefix, tmp_path):
    assert "a scene" in run(prefix / "bin/echolux", "info", "living-room", cwd=tmp_path)


def test_a_cpp_program_makes_the_samples_that_python_does(cli, prefix, pytestconfig, tmp_path):
    shutil.copytree(pytestconfig.rootpath / "examples/cpp", tmp_path, dirs_exist_ok=True)
    cache = (cli.path.parent / "CMakeCache.txt").read_text()
    toolchain = [f"-D{line}" for line in re.findall(r"^CMAKE_CXX_(?:COMPILER|FLAGS):.*", cache, re.MULTILINE)]
    run("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", *toolchain, cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    run(tmp_path / "build/make_dataset", cwd=tmp_path)

    camera = echolux.Camera("monitor-160x120")
    sample = camera.capture(echolux.render("living-room", camera, spp=8), index=3)
    with h5py.File(tmp_path / "train.h5") as file:
        assert len(file["raw"]) == 4
        np.testing.assert_array_equal(file["raw"][3], sample["raw"])


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc's allocator is tuned")
@pytest.mark.parametrize(("settings", "keeps"), [({}, True), ({"MALLOC_TRIM_THRESHOLD_": "131072"}, False)])
def test_freed_memory_is_kept_unless_the_environment_says_otherwise(settings, keeps):
    program = """
import echolux, resource
def faults():
    b"x" * 20_000_000, b"y" * 20_000_000, b"z" * 20_000_000
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt
print(-faults() + faults())
"""
    # Dask, in an earlier test, leaves its own threshold in this process's environment.
    plain = {name: value for name, value in os.environ.items() if not name.startswith("MALLOC_")}
    faults = int(run(sys.executable, "-c", program, env=plain | settings))
    assert (faults < 10) == keeps


@pytest.mark.skipif(platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-x86_64")
@pytest.mark.parametrize(
    ("preset", "clean", "counts"), [("kinect2", "raw_clean", "raw"), ("lytro-illum", "views_clean", "lenslet_raw")]
)
def test_a_processor_without_avx_gives_the_same_samples(cli, tmp_path, preset, clean, counts):
    settings, augment = {"extends": preset, "lens": {"size": [20, 16], "fov_x_deg": 60}}, "default"
    if preset == "lytro-illum":
        settings, augment = settings | {"lenslets": {"sensor_px": "none"}, "views": {"grid": [3, 3]}}, "light-field"
    camera = ["--camera", studio.save(tmp_path / "camera.yaml", settings)]
    lit = {"render": {"max_bounces": 1}, "lights": {"environment": 1}}
    old_cli = "qemu-x86_64", "-cpu", "qemu64", cli.path
    run(*old_cli, "render", studio.save(tmp_path / "room.yaml", studio.room() | lit), *camera, "-o", tmp_path / "t.h5")

    job = [
        "simulate",
        tmp_path / "t.h5",
        *camera,
        "--augment",
        augment,
        "--samples",
        "4",
        "--fields",
        f"{clean},{counts}",
    ]
    run(*old_cli, *job, "-o", tmp_path / "old.h5")
    cli(*job, "-o", tmp_path / "new.h5")
    old, new = studio.read(tmp_path / "old.h5"), studio.read(tmp_path / "new.h5")
    assert np.abs(old[clean] - new[clean]).max() < 1e-5 * np.abs(new[clean]).max()
    assert np.mean(old[counts] != new[counts]) < 1e-3
