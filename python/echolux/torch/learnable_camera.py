"""A time-of-flight camera whose light and demodulations are parameters."""

import contextlib
import math

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from echolux import _core
from echolux._arguments import Settings
from echolux.camera import Camera, as_camera
from echolux.torch.decoder import require_full_precision

MOST_HARMONICS = 127  # the response has two channels for each, and a camera has at most 256
NEGLIGIBLE = 1e-4  # what the bandwidth leaves of the first harmonic that is dropped


def _product(first: Tensor, second: Tensor) -> Tensor:
    """In full precision even under autocast, whose 8 bits would be centimetres."""
    kind = first.device.type
    with torch.autocast(kind, enabled=False) if torch.amp.is_autocast_available(kind) else contextlib.nullcontext():
        return first @ second


def _without(vector: Tensor, direction: Tensor) -> Tensor:
    """What is left of each pixel's vector of channels at right angles to a direction, which may be 0."""
    length2 = direction.square().sum(-3, keepdim=True)
    return vector - direction * (vector * direction).sum(-3, keepdim=True) / torch.where(length2 > 1e-18, length2, 1)


class LearnableCamera(torch.nn.Module):
    """One light f and a demodulation g for each channel, as values that each hold for an equal share of the period.

    `camera` gives all else: the frequency, the channels, the sensor, and the limits `code.bandwidth_hz` and
    `code.peak_to_mean_limit`, which hold for any value of the parameters. `light` [slot] and `demodulation`
    [channel, slot] are where learning starts; by default they are stepped sinusoids in `slots` slots.

    The layer takes a scene as its response: the `raw` field of a sample from `response_camera`.
    """

    def __init__(
        self,
        camera: Camera | Settings,
        slots: int = 64,
        light: ArrayLike | None = None,
        demodulation: ArrayLike | None = None,
    ) -> None:
        super().__init__()
        self._base = as_camera(camera)
        self._constants = _core.exposure_constants(self._base._compiled)
        channels = self._base.channels
        if len({channel.frequency_hz for channel in channels}) > 1:
            raise _core.InputError("a learnable camera has one frequency, and learns which harmonics of it to use")
        self.period_m = _core.speed_of_light_m_s / channels[0].frequency_hz
        # The filter leaves 2^-(n / bandwidth)^2 of a correlation's nth harmonic.
        bandwidth = self._constants["bandwidth_hz"] / channels[0].frequency_hz
        reach = bandwidth * math.sqrt(-math.log2(NEGLIGIBLE))
        if reach > MOST_HARMONICS:
            most_hz = channels[0].frequency_hz * MOST_HARMONICS / math.sqrt(-math.log2(NEGLIGIBLE))
            raise _core.InputError(f"a learnable camera needs a code.bandwidth_hz, of at most {most_hz:.3g}")
        self._start_from(*self._waveforms(slots, light, demodulation))

        orders = np.arange(1, math.ceil(reach) + 1)
        angles = math.tau * np.outer(np.arange(slots), orders) / slots
        # Each of the two waveforms is a staircase, and passes the filter.
        gains = np.sinc(orders / slots) * np.exp2(-np.square(orders / bandwidth) / 2) / slots
        buffers = {"spectrum": np.hstack([np.cos(angles) * gains, np.sin(angles) * gains])}
        buffers["wavenumbers_rad_m"] = math.tau * orders / self.period_m
        for name, values in buffers.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32), persistent=False)

        # A correlation's harmonics are listed as [mean, cos 1, sin 1, cos 2, ...].
        rows = np.eye(1 + 2 * len(orders))[np.r_[0, 2 * orders - 1, 2 * orders]]
        code = {"type": "harmonics", "harmonics": rows}
        self.response_camera = self._base.changed({"phases": len(rows), "taps": 1, "code": code, "sensor": "none"})
        """Its channels are all the light, then each harmonic's cosine, then each one's sine. It has no noise."""

    def _waveforms(self, slots: int, light: ArrayLike | None, demodulation: ArrayLike | None) -> tuple[Tensor, Tensor]:
        count = len(self._base.channels)
        angles = math.tau * (np.arange(slots) / slots + np.arange(count)[:, None] / count)
        light = np.asarray(1 + np.cos(angles[0]) if light is None else light, float)
        demodulation = np.asarray((1 + np.cos(angles)) / 2 if demodulation is None else demodulation, float)
        if slots < 2 or light.shape != (slots,) or demodulation.shape != (count, slots):
            raise _core.InputError(
                f"expected 2 or more slots, a light of ({slots},) and a demodulation of ({count}, {slots}), "
                f"but found {light.shape} and {demodulation.shape}"
            )
        if not (light.min() >= 0 and 0 < light.max() < math.inf and 0 <= demodulation.min() <= demodulation.max() <= 1):
            raise _core.InputError("light must be at least 0 and not all 0, and a demodulation from 0 to 1")
        return torch.tensor(light / light.mean(), dtype=torch.float32), torch.tensor(demodulation, dtype=torch.float32)

    def _start_from(self, light: Tensor, demodulation: Tensor) -> None:
        self._peak = min(self._constants["peak_to_mean_limit"], len(light))
        margin = 1e-3  # a value right at its limit could never leave it
        self.light_logits = torch.nn.Parameter((light / self._peak).logit(margin))
        self.demodulation_logits = torch.nn.Parameter(demodulation.logit(margin))

    @property
    def light(self) -> Tensor:
        """[slot], with a mean of 1 and no value above the limit."""
        share, duty = self.light_logits.sigmoid(), 1 / self._peak
        mean = share.mean()
        # Too much light is scaled down towards 0, and too little up towards the peak.
        lowered = share * duty / mean.clamp_min(duty)
        raised = 1 - (1 - share) * (1 - duty) / (1 - mean).clamp_min(max(1 - duty, 1e-6))
        return self._peak * torch.where(mean > duty, lowered, raised)

    @property
    def demodulation(self) -> Tensor:
        """[channel, slot]: the share of the charge that goes to tap A."""
        return self.demodulation_logits.sigmoid()

    def camera(self) -> Camera:
        """The code as it now stands, with a `lookup` decoder. Its `yaml` is a camera file."""
        limits = {key: self._constants[key] for key in ("bandwidth_hz", "peak_to_mean_limit")}
        code = {"type": "waveforms", "light": self.light, "demodulation": self.demodulation}
        code |= {key: limit for key, limit in limits.items() if math.isfinite(limit)}
        return self._base.changed({"description": "A learned code.", "phases": len(self._base.channels), "code": code})

    def response_of(self, path_m: Tensor, radiance: Tensor | float = 1, ambient: Tensor | float = 0) -> Tensor:
        """The response of pixels [..., row, column] with one return each. Both radiances are in W/m^2/sr."""
        phases = path_m.unsqueeze(-3) * self.wavenumbers_rad_m[:, None, None]
        radiance = radiance * torch.ones_like(path_m)
        waves = radiance.unsqueeze(-3) * torch.cat([phases.cos(), phases.sin()], -3)
        return torch.cat([(radiance + ambient).unsqueeze(-3), waves], -3)

    def forward(self, response: Tensor, noise: bool = True, generator: torch.Generator | None = None) -> Tensor:
        """Raw frames in DN, as [..., channel, row, column]: `raw_clean` without noise, and else `raw` before the ADC.

        The noise is normal, and is a fixed draw times its deviation, so that gradients pass through that too.
        """
        taps_e = self._taps_e(response)
        (gain_a, gain_b), sensor = self._tap_gains(), self._constants
        if not noise:
            return gain_a * taps_e[0] - gain_b * taps_e[1] + sensor["offset_dn"]
        shape, like = (3, *taps_e[0].shape), taps_e[0]
        *shot_draws, read_draw = torch.randn(shape, generator=generator, dtype=like.dtype, device=like.device)
        a_e, b_e = (
            (mean_e + mean_e.clamp_min(1e-12).sqrt() * draw).clamp_max(sensor["full_well_e"])
            for mean_e, draw in zip(taps_e, shot_draws, strict=True)
        )
        read_dn = sensor["read_noise_e"] * sensor["gain_dn_e"]
        return gain_a * a_e - gain_b * b_e + read_dn * read_draw + sensor["offset_dn"]

    def variance(self, response: Tensor) -> Tensor:
        """Of each raw value's shot and read noise, in DN^2."""
        (a_e, b_e), (gain_a, gain_b) = self._taps_e(response), self._tap_gains()
        read_dn = self._constants["read_noise_e"] * self._constants["gain_dn_e"]
        return gain_a**2 * a_e + gain_b**2 * b_e + read_dn**2

    def fisher_information(self, response: Tensor) -> Tensor:
        """On each pixel's range, in 1/m^2, when its brightness and its ambient light are unknown too.

        No unbiased decoder's variance is below its inverse. The bound is local: it cannot see a wrong wrap.
        """
        gain_a, gain_b = self._tap_gains()
        mixing, deviation = self._mixing(), self.variance(response).clamp_min(1e-12).sqrt()
        open_share, (cosines, sines) = mixing[:, 0], mixing[:, 1:].chunk(2, 1)
        # Range turns each harmonic, at twice the rate of path.
        slopes = torch.cat([sines, -cosines], 1) * 2 * self.wavenumbers_rad_m.repeat(2)
        scale = (gain_a + gain_b) * self._constants["electrons_per_radiance"] / deviation
        by_range = scale * self._mix(slopes, response[..., 1:, :, :])
        by_brightness = scale * self._mix(mixing[:, 1:], response[..., 1:, :, :])
        by_ambient = (gain_a * open_share - gain_b * (1 - open_share))[:, None, None] / deviation
        return _without(_without(by_range, by_ambient), _without(by_brightness, by_ambient)).square().sum(-3)

    def fisher_loss(self, response: Tensor) -> Tensor:
        """The mean logarithm of the bound on the deviation of range, in metres. Unlit pixels count as one period."""
        return -0.5 * (self.fisher_information(response) + self.period_m**-2).log().mean()

    def _mixing(self) -> Tensor:
        """[channel, plane of a response]: the Fourier series of each channel's correlation of f and g."""
        require_full_precision(self.spectrum)
        demodulation = self.demodulation
        f_cos, f_sin = _product(self.light, self.spectrum).chunk(2)
        g_cos, g_sin = _product(demodulation, self.spectrum).chunk(2, 1)
        cosines, sines = f_cos * g_cos + f_sin * g_sin, f_cos * g_sin - f_sin * g_cos
        return torch.cat([demodulation.mean(1, keepdim=True), 2 * cosines, 2 * sines], 1)

    @staticmethod
    def _mix(matrix: Tensor, planes: Tensor) -> Tensor:
        return _product(matrix, planes.flatten(-2).to(matrix.dtype)).unflatten(-1, planes.shape[-2:])

    def _taps_e(self, response: Tensor) -> tuple[Tensor, Tensor]:
        planes = 1 + self.spectrum.shape[1]
        if response.ndim < 3 or response.shape[-3] != planes:
            raise _core.InputError(
                f"expected a response of [..., {planes}, row, column], but found {list(response.shape)}"
            )
        tap_a = self._mix(self._mixing(), response)
        scale, dark_e = self._constants["electrons_per_radiance"], self._constants["dark_e"]
        return (scale * tap_a + dark_e).clamp_min(0), (scale * (response[..., :1, :, :] - tap_a) + dark_e).clamp_min(0)

    def _tap_gains(self) -> tuple[float, float]:
        gain, mismatch = self._constants["gain_dn_e"], self._constants["tap_mismatch"]
        return gain * (1 + mismatch / 2), gain * (1 - mismatch / 2) * self._constants["two_taps"]
