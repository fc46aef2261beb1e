"""Puts the licence of all that a wheel bundles into it: add_licences.py BUILD_FOLDER UNPACKED_WHEEL.

What was bundled is read from the wheel and the build, so a library that is new to them stops this until it is listed.
"""

import importlib.metadata
import re
import shutil
import subprocess
import sys
from pathlib import Path

# By Debian's source package. Where a library offers a choice, this is the one taken. None reaches beyond its own files.
LICENCES = {
    "assimp": "BSD-3-Clause",
    "boost1.81": "BSL-1.0",
    "brotli": "MIT",
    "cairo": "MPL-1.1",
    "cli11": "BSD-3-Clause",
    "draco": "Apache-2.0",
    "eigen3": "MPL-2.0",
    "embree": "Apache-2.0",
    "expat": "MIT",
    "fmtlib": "MIT",
    "fontconfig": "HPND-sell-variant",
    "fonts-dejavu": "Bitstream-Vera",
    "freetype": "FTL",
    "hdf5": "BSD-3-Clause",
    "highway": "Apache-2.0",
    "imath": "BSD-3-Clause",
    "libdeflate": "MIT",
    "libisal": "BSD-3-Clause",
    "libpng1.6": "libpng-2.0",
    "libstb": "MIT",
    "minizip": "Zlib",
    "nlohmann-json3": "MIT",
    "onetbb": "Apache-2.0",
    "openexr": "BSD-3-Clause",
    "pixman": "MIT",
    "pugixml": "MIT",
    "yaml-cpp": "MIT",
    "zlib": "Zlib",
}
SYSTEM = re.compile(r"glibc|linux|gcc-[\d.]+|python[\d.]+")
HEADING = """\
Beside Echolux's own code, this wheel holds the following, unchanged, under the licences in this folder.
All but nanobind come from Debian, which keeps the source of each version under the name given here. Debian's files
also cover its packaging and the libraries' tests and tools, none of which is in this wheel.
This software is based in part on the work of the FreeType Team.

"""


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def bundled_files(build: Path, wheel: Path) -> set[str]:
    """As patterns for dpkg: shared libraries, archives, the font, and every system header that was compiled."""
    shared = [re.sub(r"-[0-9a-f]{8}\.", ".", file.name) for file in (wheel / "echolux.libs").iterdir()]
    archives = re.findall(r"-l:(\S+)", (build / "libraries/lib/pkgconfig/cairo.pc").read_text())
    names = {"libhdf5_serial.a" if name.startswith("libhdf5.") else name for name in shared + archives}
    paths = re.findall(r"^ECHOLUX_FONT:FILEPATH=(.*)", (build / "CMakeCache.txt").read_text(), re.MULTILINE)
    paths += re.findall(r"^ +(.*)", output_of("ninja", "-C", build, "-t", "deps"), re.MULTILINE)
    resolved = {str((build / path).resolve()) for path in set(paths)}
    return {f"*/{name}" for name in names} | {path for path in resolved if re.match("/usr/(include|lib|share)/", path)}


def sources_of(files: set[str]) -> dict[str, tuple[str, str]]:
    """For each source package, its version and one package that was built from it."""
    packages = {re.split("[:,]", line)[0] for line in output_of("dpkg-query", "--search", *files).splitlines()}
    rows = output_of(
        "dpkg-query", "--show", "-f", "${source:Package} ${source:Version} ${Package}\n", *sorted(packages)
    )
    found = {source: (version, package) for source, version, package in map(str.split, rows.splitlines())}
    return {source: facts for source, facts in sorted(found.items()) if not SYSTEM.fullmatch(source)}


def main(build: Path, wheel: Path) -> None:
    sources = sources_of(bundled_files(build, wheel))
    if unknown := sorted(sources.keys() - LICENCES.keys()):
        sys.exit(f"The wheel would hold {', '.join(unknown)}. Read each licence, and list it in {__file__}.")
    folder = next(wheel.glob("*.dist-info")) / "licenses/bundled"
    folder.mkdir()
    for source, (_, package) in sources.items():
        text = Path("/usr/share/doc", package, "copyright").read_text()
        (folder / f"{source}.txt").write_text(text)
        for common in Path("/usr/share/common-licenses").iterdir():
            if common.name == LICENCES[source] or re.search(rf"{common}(?![\w-])", text):
                shutil.copy(common, folder)

    nanobind = importlib.metadata.distribution("nanobind")
    files = {file.name: file for file in nanobind.files or []}
    robin_map_notice = files["robin_map.h"].read_text().partition("#ifndef")[0]
    (folder / "nanobind.txt").write_text(f"{files['LICENSE'].read_text()}\nIts copy of robin-map:\n{robin_map_notice}")

    rows = [(source, version, LICENCES[source]) for source, (version, _) in sources.items()]
    rows.append(("nanobind", nanobind.version, "BSD-3-Clause AND MIT"))
    (folder / "README.txt").write_text(HEADING + "".join("{:<16}{:<36}{}\n".format(*row) for row in rows))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
