"""What `cmake --install` lays down, used from outside the checkout."""

import re
import shutil
import subprocess

import h5py
import numpy as np
import pytest

import echolux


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
