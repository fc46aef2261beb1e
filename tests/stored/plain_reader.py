"""A reader of transients and datasets that follows docs/formats.md, and uses nothing of Echolux."""

import zlib

import h5py
import numpy as np

C_M_S = 299_792_458


def open_file(path, kind):
    file = h5py.File(path)
    assert (text(file, "format"), file.attrs["format_version"]) == (f"Echolux {kind}", 1)
    return file


def text(file, name):
    assert zlib.crc32(file.attrs[name].encode()) == file.attrs[name + "_crc32"]
    return file.attrs[name]


def project(lens, points):
    """The columns and the rows at which points in the camera frame appear."""
    _, _, fx, fy, cx, cy, k1, k2, p1, p2, k3 = lens
    x, y = points[..., 0] / points[..., 2], points[..., 1] / points[..., 2]
    r2 = x * x + y * y
    d = 1 + k1 * r2 + k2 * r2**2 + k3 * r2**3
    u = cx + fx * (x * d + 2 * p1 * x * y + p2 * (r2 + 2 * x * x))
    return u, cy + fy * (y * d + 2 * p2 * x * y + p1 * (r2 + 2 * y * y))


def owners(table):
    """For each row of a table, the run that it is in."""
    return np.repeat(np.arange(len(table["count"])), table["count"])


def sum_runs(table, values):
    sums = np.zeros(len(table["count"]), complex)
    np.add.at(sums, owners(table), values)
    return sums


def phasors(file, frequency_hz, time_s=None, direct=False):
    """Each pixel's phasor: at the reference instant, or in the slice of that time."""
    group = file
    if time_s is not None:
        (group,) = (part for part in file["slices"].values() if np.isclose(part.attrs["time_s"], time_s))
    returns, links, probes = (
        {name: array[()] for name, array in group[table].items()} for table in ("returns", "links", "probes")
    )
    k, bin_width_m = 2 * np.pi * frequency_hz / C_M_S, group["probes"].attrs["bin_width_m"]

    histogram = owners(probes)
    starts = np.cumsum(probes["count"], dtype=int) - probes["count"]
    delay_m = (probes["first_bin"][histogram] + np.arange(len(histogram)) - starts[histogram]) * bin_width_m
    waves = probes["scale"][histogram] * probes["code"].astype(float) ** 2 * np.exp(1j * k * delay_m)
    of_probes = sum_runs(probes, waves).reshape(-1, 2).sum(axis=1) / np.sinc(k * bin_width_m / 2 / np.pi) ** 2

    blends = sum_runs(links, links["weight"] / 255 * of_probes[links["probe"]])
    light = (
        returns["energy"] * (returns["bounces"] == 1) if direct else returns["energy"] + returns["response"] * blends
    )
    arrival = np.exp(1j * k * returns["path_m"].astype(float) - (k * returns["spread_m"]) ** 2 / 2)
    width, height = file.attrs["lens"][:2].astype(int)
    return sum_runs(returns, arrival * light).reshape(height, width)


def light_field(file, index=0):
    """Its images as [row, column, ...]."""
    group = file[f"light_fields/{index}"]
    rows, columns, baseline_m, focus_m = group.attrs["view_grid"]

    def codes(name):
        stored = group[name][()]
        return np.cumsum(stored - 128, axis=0, dtype=stored.dtype).reshape(int(rows), int(columns), *stored.shape[1:])

    return {
        "rgb": (codes("rgb") / 1024) ** 2,
        "disparity_px": baseline_m * group.attrs["lens"][2] * (codes("inverse_z") / 2**20 - 1 / focus_m),
        "normal": codes("normal").view(np.int8) / 127,
        "object": codes("object"),
    }


def sample(file, index):
    return {name: array[index] for name, array in file.items() if isinstance(array, h5py.Dataset)}


def ideal_raw(dataset, transient):
    """What the dataset's camera measures of the transient, if it is an ideal one."""
    channels = zip(*(dataset["channels"][name] for name in ("frequency_hz", "phase_rad", "time_s")), strict=True)
    moves = "slices" in transient
    return np.array(
        [
            (np.exp(1j * phase_rad) * phasors(transient, float(frequency_hz), time_s if moves else None)).real
            for frequency_hz, phase_rad, time_s in channels
        ]
    )
