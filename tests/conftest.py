"""Fixtures for the tests of the command line and of the Python package."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import studio
from servers import Server

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("ECHOLUX_BUILD", "build")

# The build leaves the package here. Processes that the tests spawn need to find it too.
sys.path.insert(0, str(BUILD / "python"))
os.environ["PYTHONPATH"] = str(BUILD / "python")


class Program:
    """Runs build/echolux."""

    path = BUILD / "echolux"

    def start(self, *arguments, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([self.path, *map(str, arguments)], **(streams | options))

    def __call__(self, *arguments, status=0, **options):
        """Checks the exit status, and returns the finished process."""
        command = [self.path, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
        assert done.returncode == status, done.stderr
        return done

    def refuses(self, *arguments, **options):
        """Checks that the input is refused in one line, and returns that line."""
        message = self(*arguments, status=2, **options).stderr
        assert message.count("\n") == 1, message
        return message


@pytest.fixture(scope="session")
def cli():
    return Program()


@pytest.fixture(scope="session")
def data():
    """The folder of outside data. A test that uses it is skipped without it."""
    if "ECHOLUX_DATA" not in os.environ:
        pytest.skip("ECHOLUX_DATA is not set")
    return Path(os.environ["ECHOLUX_DATA"])


@pytest.fixture(scope="session")
def small_camera(tmp_path_factory):
    return studio.save(tmp_path_factory.mktemp("camera") / "small.yaml", studio.camera())


@pytest.fixture(scope="session")
def transients(cli, small_camera, tmp_path_factory):
    """A folder with a.h5, b.h5 and c.h5: three views of one room, for `small_camera`. Only c has a margin."""
    scenes, folder = tmp_path_factory.mktemp("scenes"), tmp_path_factory.mktemp("transients")
    for name, x_m, options in [("a", 0, []), ("b", -0.4, []), ("c", 0.3, ["--margin"])]:
        scene = studio.save(scenes / f"{name}.yaml", studio.room(camera_x_m=x_m))
        cli("render", scene, "--camera", small_camera, "--spp", 8, *options, "-o", folder / f"{name}.h5")
    return folder


@pytest.fixture
def serve(cli, transients, small_camera):
    """Starts servers on free loopback ports, and stops them afterwards."""
    servers = []

    def start(*options, source=transients, camera=small_camera, port=0, token=""):
        arguments = ["serve", source, "--camera", camera, "--port", port, *options]
        servers.append(Server(cli.start(*arguments, env=os.environ | {"ECHOLUX_TOKEN": token})))
        return servers[-1]

    yield start
    for server in servers:
        server.process.kill()
        server.process.communicate()
