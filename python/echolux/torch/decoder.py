"""Differentiable twins of the classical decoders in camera_models/decoders."""

import math
from typing import NamedTuple

import torch
from numpy.typing import ArrayLike
from torch import Tensor

from echolux import _core
from echolux._arguments import Settings
from echolux.camera import Camera, as_camera, recorded


class Depth(NamedTuple):
    """`z_m * valid` is what `Camera.decode` gives. The lengths go on where it gives up, so that a loss can too."""

    z_m: Tensor
    valid: Tensor
    path_m: Tensor


def require_full_precision(constants: Tensor) -> None:
    if constants.element_size() < 4:
        raise _core.InputError(f"in {constants.dtype} this layer would be centimetres off; use autocast, not a cast")


class Decoder(torch.nn.Module):
    """What the decoders share: from raw frames to phasors, and from paths to z.

    `lens` and `emitter` are an uncropped sample's fields of those names. By default they are the camera's own.
    """

    kind: str

    def __init__(
        self, camera: Camera | Settings, lens: ArrayLike | None = None, emitter: ArrayLike | None = None
    ) -> None:
        super().__init__()
        camera, place = as_camera(camera), (recorded(lens), recorded(emitter))
        constants = _core.decoder_constants(camera._compiled, *place)
        if constants["type"] != self.kind:
            constants = _core.decoder_constants(camera.changed({"decoder": {"type": self.kind}})._compiled, *place)
        self._constants = constants
        self.frequencies_hz: list[float] = [hz for hz, _ in constants["frequencies"]]
        self._channels = len(camera.channels)
        # Each pixel's ray along the axis, the emitter's offset along that ray, and the pixel's own extra path.
        self.register_buffer("geometry", torch.from_numpy(constants.pop("geometry")), persistent=False)

    def is_saturated(self, raw: Tensor) -> Tensor:
        """For each raw value; NaN counts too."""
        _, floor_dn, ceiling_dn, saturated_dn = self._constants["levels_dn"]
        return ~((raw > floor_dn) & (raw < ceiling_dn) & (raw != saturated_dn))

    def phasors(self, raw: Tensor) -> tuple[Tensor, Tensor]:
        """Real and imaginary parts, as [..., frequency, row, column]. A frequency with a saturated channel has 0."""
        if raw.ndim < 3 or raw.shape[-3] != self._channels:
            raise _core.InputError(f"expected [..., {self._channels}, row, column], but found {list(raw.shape)}")
        require_full_precision(self.geometry)
        raw = raw.to(torch.promote_types(raw.dtype, torch.float32))
        saturated = self.is_saturated(raw)
        levels = torch.where(saturated, 0, raw - self._constants["levels_dn"][0]).unbind(-3)
        real, imaginary = [], []
        for _, weights in self._constants["frequencies"]:
            usable = ~saturated[..., [channel for channel, _ in weights], :, :].any(-3)
            real.append(usable * sum(levels[channel] * weight.real for channel, weight in weights))
            imaginary.append(usable * sum(levels[channel] * weight.imag for channel, weight in weights))
        return torch.stack(real, -3), torch.stack(imaginary, -3)

    def _depth(self, found_m: Tensor, valid: Tensor, framing: Tensor | None) -> Depth:
        """The point lies on the pixel's ray, and on the ellipsoid about emitter and lens."""
        ray_z, emitter_along_ray_m, delay_m = self._geometry_of(found_m.shape[-2:], framing)
        path_m = found_m - delay_m
        excess_m2 = path_m.square() - self._constants["baseline_m2"]
        exists = (found_m > 0) & (path_m > 0) & (excess_m2 > 0)
        z_m = exists * ray_z * excess_m2 / torch.where(exists, 2 * (path_m - emitter_along_ray_m), 1)
        return Depth(z_m, valid & exists, path_m)

    def _within_limits(self, depth: Depth) -> Depth:
        low_m, high_m = self._constants["z_limits_m"]
        return depth._replace(valid=depth.valid & (depth.z_m >= low_m) & (depth.z_m <= high_m))

    def _geometry_of(self, size: tuple[int, int], framing: Tensor | None) -> Tensor:
        if framing is None:
            if size != self.geometry.shape[1:]:
                raise _core.InputError(
                    f"expected images of {list(self.geometry.shape[1:])}, but found {list(size)}; "
                    "for crops, pass the samples' `drawn_framing`"
                )
            return self.geometry

        left, top, flip_x, flip_y = framing.to(torch.int64).split(1, -1)
        rows, columns = self.geometry.shape[1:]
        if ((left < 0) | (top < 0) | (left + size[1] > columns) | (top + size[0] > rows)).any():
            raise _core.InputError("a crop lies outside the lens; a decoder takes the lens of the uncropped frame")

        def places(count: int, start: Tensor, flipped: Tensor) -> Tensor:
            steps = torch.arange(count, device=framing.device)
            return (start + torch.where(flipped != 0, count - 1 - steps, steps)).to(self.geometry.device)

        return self.geometry[:, places(size[0], top, flip_y)[..., None], places(size[1], left, flip_x)[..., None, :]]


def turns_of(real: Tensor, imaginary: Tensor) -> Tensor:
    """The angle in turns, from 0 to 1. A phasor of no length has the angle 0, and a gradient of 0."""
    is_lit = real.square() + imaginary.square() > 1e-36
    return (torch.atan2(imaginary * is_lit, torch.where(is_lit, real, 1)) / math.tau).remainder(1)


class PhaseDecoder(Decoder):
    """The `phase` decoder, for any frequencies and phase steps. The choice of a wrap passes no gradient."""

    kind = "phase"

    def __init__(
        self, camera: Camera | Settings, lens: ArrayLike | None = None, emitter: ArrayLike | None = None
    ) -> None:
        super().__init__(camera, lens, emitter)
        fastest_hz = max(self.frequencies_hz)
        self._fastest = self.frequencies_hz.index(fastest_hz)
        self._period_m = _core.speed_of_light_m_s / fastest_hz
        self._wraps = math.ceil(2 * self._constants["max_range_m"] / self._period_m - 0.05)
        ratios = torch.tensor([hz / fastest_hz for hz in self.frequencies_hz])
        self.register_buffer("ratios", ratios[:, None, None], persistent=False)

    def forward(self, raw: Tensor, framing: Tensor | None = None) -> Depth:
        """From [..., channel, row, column]. Cropped or flipped samples need their `drawn_framing`."""
        real, imaginary = self.phasors(raw)
        turns, power = turns_of(real, imaginary), real.square() + imaginary.square()
        is_lit = (power > self._constants["min_amplitude_dn"] ** 2).all(-3)
        # A phase's variance goes as 1 / amplitude^2.
        stiffness = (power * self.ratios.square()).sum(-3, keepdim=True)
        weights = power / torch.where(stiffness > 0, stiffness, 1)

        def fit(wrap: Tensor | int) -> tuple[Tensor, Tensor]:
            """The cycles of the fastest frequency, near this wrap, that fit all the phases best; and their misfit."""
            guess = turns.select(-3, self._fastest) + wrap
            miss = turns - guess.unsqueeze(-3) * self.ratios
            miss = miss - miss.round()
            shift = (weights * miss * self.ratios).sum(-3)
            return guess + shift, (weights * miss.square()).sum(-3) - shift.square()

        with torch.no_grad():
            least_misfit = fit(0)[1]
            best_wrap = torch.zeros_like(least_misfit)
            for wrap in range(1, self._wraps):
                misfit = fit(wrap)[1]
                best_wrap = torch.where(misfit < least_misfit, wrap, best_wrap)
                least_misfit = torch.minimum(misfit, least_misfit)
        return self._within_limits(self._depth(fit(best_wrap)[0] * self._period_m, is_lit, framing))
