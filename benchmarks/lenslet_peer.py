"""The lenslet round trip for 9x9 views under a hexagonal grid, in NumPy and OpenCV.

Everything that does not depend on the picture is tabulated beforehand, all arithmetic is float32 and in place, and
every core is used. Its noise is normal, which costs far less than NumPy's Poisson numbers.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
BAND_ROWS = 32  # of the sensor, so that a chain of operations stays in the cache

# Malvar, He and Cutler's kernels: green at red or blue, the row's colour at green, and blue at red.
GREEN = np.array([[0, 0, -1, 0, 0], [0, 0, 2, 0, 0], [-1, 2, 4, 2, -1], [0, 0, 2, 0, 0], [0, 0, -1, 0, 0]]) / 8
ROW = np.array([[0, 0, 1, 0, 0], [0, -2, 0, -2, 0], [-2, 8, 10, 8, -2], [0, -2, 0, -2, 0], [0, 0, 1, 0, 0]]) / 16
OPPOSITE = np.array([[0, 0, -3, 0, 0], [0, 4, 0, 4, 0], [-3, 0, 12, 0, -3], [0, 4, 0, 4, 0], [0, 0, -3, 0, 0]]) / 16


def as_map(places: NDArray[np.complex128]) -> Floats:
    return places.astype(np.complex64)[..., None].view(np.float32)


class Peer:
    """Places are complex numbers, x + iy."""

    def __init__(self, camera: dict[str, Any], white: Floats) -> None:
        lenslets, sensor, bayer = camera["lenslets"], camera["sensor"], camera["bayer"]
        width, height = lenslets["sensor_px"]
        self.pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
        self.bands = [slice(top, min(top + BAND_ROWS, height)) for top in range(0, height, BAND_ROWS)]
        self.black_dn, self.white_dn = sensor["offset_dn"], sensor["white_dn"]
        self.top_dn = 2 ** sensor["adc"]["bits"] - 1
        self.ceiling = (self.top_dn - self.black_dn) / self.white_dn / max(bayer["response"])
        self.gain = white.reshape(height, width) - self.black_dn
        self.inverse_gain = 1 / np.maximum(self.gain, 0.03 * self.white_dn)
        self.red_y, self.red_x = divmod(bayer["pattern"].index("r"), 2)
        y, x = np.ogrid[:height, :width]
        blue_row, blue_column = (y ^ self.red_y) & 1, (x ^ self.red_x) & 1
        gains_dn_e = (np.mean(sensor["gain_dn_e"]) * np.array(bayer["gain"])).astype(np.float32)
        self.gain_dn_e = gains_dn_e[2 * blue_row[:BAND_ROWS] + blue_column]
        self.read_dn2 = (self.gain_dn_e * sensor["read_noise_e"]) ** 2
        self._tabulate(lenslets, camera["lens"]["size"], (blue_row + blue_column).astype(np.int8))

    def _tabulate(self, lenslets: dict[str, Any], view_size: list[int], colour: NDArray[np.int8]) -> None:
        view_width, view_height = view_size
        height, width = colour.shape
        pitch = lenslets["pitch_px"]
        along, row_step = pitch * np.exp(1j * lenslets["rotation_rad"]), np.sqrt(3) / 2
        middle = complex(width - 1, height - 1) / 2
        corner = middle - complex(view_width - 1, view_height - 1) * pitch / 2
        corner = complex(np.floor(corner.real), np.floor(corner.imag))
        half_columns, half_rows = view_width // 2 + 4, 2 * int(view_height / row_step / 4) + 6
        anchor = middle + complex(*lenslets["offset_px"]) - along * complex(half_columns, half_rows * row_step)
        row, column = np.ogrid[: 2 * half_rows, : 2 * half_columns]
        centres = anchor + along * (column + row % 2 / 2 + 1j * row * row_step)
        self.lenslet_in_view = as_map((centres - corner) / pitch)
        self.view_on_sensor = [as_map(centres + complex(x - 4, y - 4)) for y, x in np.ndindex(9, 9)]

        # Where each pixel lies among the tiles of `micro_images`.
        self.micro_place = np.empty((height, width, 2), np.float32)
        for band in self.bands:
            pixel = np.arange(width) + 1j * np.arange(height)[band, None]
            place = (pixel - anchor) / along
            rows = np.floor(place.imag / row_step).astype(int) + np.arange(2)[:, None, None]
            columns = np.rint(place.real - rows % 2 / 2).astype(int)
            offsets = pixel - centres[rows, columns]
            lower = abs(offsets[1]) < abs(offsets[0])
            rows, columns, offset = (np.where(lower, pair[1], pair[0]) for pair in (rows, columns, offsets))
            self.micro_place[band, :, 0] = (columns * 3 + colour[band]) * 11 + (offset.real + 5).clip(0, 10)
            self.micro_place[band, :, 1] = rows * 11 + (offset.imag + 5).clip(0, 10)

        # A pixel of the views lies between two rows of lenslets, each of which is interpolated along itself.
        y, x = np.ogrid[:view_height, :view_width]
        place = (corner + pitch * (x + 1j * y) - anchor) / along
        top = np.floor(place.imag / row_step)
        self.view_in_rows = [as_map(place.real - row % 2 / 2 + 1j * row) for row in (top, top + 1)]
        self.lower_share = (place.imag / row_step - top).astype(np.float32)[..., None].repeat(3, -1)

    def each(self, work: Callable[[Any], None], items: Iterable[Any]) -> None:
        list(self.pool.map(work, items))

    def micro_images(self, views: Floats) -> Floats:
        """An 11x11 tile for each lenslet and colour: the 9x9 views, and a ring that continues their slope."""
        rows, columns = self.lenslet_in_view.shape[:2]
        seen = np.empty((11, 11, rows, columns, 3), np.float32)
        tiles = np.empty((rows, 11, columns * 3 * 11), np.float32)

        def resample(view: tuple[int, int]) -> None:
            out = seen[view[0] + 1, view[1] + 1]
            cv2.remap(views[view], self.lenslet_in_view, None, cv2.INTER_CUBIC, out, cv2.BORDER_REPLICATE)

        def transpose(row: int) -> None:
            part = np.ascontiguousarray(seen[:, :, row]).reshape(11, 11, -1)
            part[1:-1, [0, -1]] = 2 * part[1:-1, [1, -2]] - part[1:-1, [2, -3]]
            part[[0, -1]] = 2 * part[[1, -2]] - part[[2, -3]]
            for line in range(11):
                cv2.transpose(part[line], tiles[row, line].reshape(-1, 11))

        self.each(resample, np.ndindex(9, 9))
        self.each(transpose, range(rows))
        return tiles.reshape(rows * 11, -1)

    def band_dn(self, tiles: Floats, band: slice) -> Floats:
        signal: Floats = cv2.remap(tiles, self.micro_place[band], None, cv2.INTER_LINEAR)
        signal *= self.gain[band]
        return np.maximum(signal, 0, out=signal)

    def signal_dn(self, views: Floats) -> Floats:
        return self.band_dn(self.micro_images(views), slice(None))

    def expose(self, views: Floats) -> NDArray[np.int16]:
        tiles = self.micro_images(views)
        raw = np.empty(self.gain.shape, np.int16)

        def read_out(band: slice) -> None:
            signal = self.band_dn(tiles, band)
            noise = np.empty_like(signal)
            cv2.randn(noise, 0, 1)
            spread = signal * self.gain_dn_e[: len(signal)]
            spread += self.read_dn2[: len(signal)]
            noise *= np.sqrt(spread, out=spread)
            signal += noise
            signal += self.black_dn + 0.5
            raw[band] = signal.clip(0, self.top_dn, out=signal)

        self.each(read_out, self.bands)
        return raw

    def decode(self, raw: NDArray[np.int16]) -> Floats:
        rgb = np.empty((*raw.shape, 3), np.float32)
        red_rows, blue_rows = slice(self.red_y, None, 2), slice(1 - self.red_y, None, 2)
        red_columns, blue_columns = slice(self.red_x, None, 2), slice(1 - self.red_x, None, 2)

        def demosaic(band: slice) -> None:
            rows = slice(max(band.start - 2, 0), band.stop + 2)
            own = np.subtract(raw[rows], self.black_dn, dtype=np.float32)
            own *= self.inverse_gain[rows]
            np.minimum(own, self.ceiling, out=own)
            inner = slice(band.start - rows.start, band.stop - rows.start)
            green, row, column, opposite = (cv2.filter2D(own, -1, k)[inner] for k in (GREEN, ROW, ROW.T, OPPOSITE))
            own = own[inner]
            sites = {
                (0, 0): (own, green, opposite),
                (0, 1): (row, own, column),
                (1, 0): (column, own, row),
                (1, 1): (opposite, green, own),
            }
            for (y, x), planes in sites.items():
                site = ((red_rows, blue_rows)[y], (red_columns, blue_columns)[x])
                for colour, plane in enumerate(planes):
                    rgb[band][(*site, colour)] = plane[site]

        views = np.empty((81, *self.lower_share.shape), np.float32)

        def rearrange(view: int) -> None:
            seen = cv2.remap(rgb, self.view_on_sensor[view], None, cv2.INTER_LINEAR)
            seen.clip(0, self.ceiling, out=seen)
            upper, lower = (cv2.remap(seen, places, None, cv2.INTER_LINEAR) for places in self.view_in_rows)
            lower -= upper
            lower *= self.lower_share
            np.add(upper, lower, out=views[view])

        self.each(demosaic, self.bands)
        self.each(rearrange, range(81))
        return views.reshape(9, 9, *views.shape[1:])
