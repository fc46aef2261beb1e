"""libfreenect2's decoder for the Kinect 2, made differentiable: the twin of camera_models/decoders/lf2.cpp."""

import itertools
import math

import torch
from torch import Tensor
from torch.nn.functional import pad

from echolux import _core
from echolux.torch.decoder import Decoder, Depth, turns_of

FREQUENCY_GAINS = 1.322581, 1, 1.612903
SPATIAL_WEIGHTS = 0.1195716, 0.1131098, 0.1069973  # centre, side, corner
PATH_PER_CYCLE_M = _core.speed_of_light_m_s / 72e6  # of the three frequencies' mean count
MILLIMETRE = 1e-3 * _core.speed_of_light_m_s / 3e8  # as libfreenect2 measures it
OFFSETS = list(itertools.product((-1, 0, 1), repeat=2))


def _inner(image: Tensor, down: int = 0, right: int = 0) -> Tensor:
    """One neighbour of every pixel that is not on the border."""
    height, width = image.shape[-2:]
    return image[..., 1 + down : height - 1 + down, 1 + right : width - 1 + right]


def _length(real: Tensor, imaginary: Tensor) -> Tensor:
    return (real.square() + imaginary.square()).clamp_min(1e-36).sqrt()


def _smooth(real: Tensor, imaginary: Tensor, least_amplitude: float) -> tuple[Tensor, Tensor, Tensor]:
    """Averages 3x3 pixels, trusting a neighbour less the more its phase differs; and says where they differ much."""
    amplitude = _length(real, imaginary)
    is_lit = amplitude > 2e-18
    cosine, sine = (part / torch.where(is_lit, amplitude, 1) for part in (real, imaginary))
    is_weak = _inner(amplitude) < least_amplitude
    sharpness = ~is_weak * (-1.442695 * 5)
    weights, disagreement = SPATIAL_WEIGHTS[0], torch.zeros_like(sharpness)
    sums = [weights * _inner(part) for part in (real, imaginary)]
    for offset in OFFSETS[:4] + OFFSETS[5:]:
        counts = is_weak | (_inner(amplitude, *offset) >= least_amplitude)
        distance = (1 - _inner(cosine) * _inner(cosine, *offset) - _inner(sine) * _inner(sine, *offset)) / 2
        weight = counts * SPATIAL_WEIGHTS[sum(map(abs, offset))] * (sharpness * distance).exp()
        weights, disagreement = weights + weight, disagreement + counts * distance.detach()
        sums = [total + weight * _inner(part, *offset) for total, part in zip(sums, (real, imaginary), strict=True)]
    real, imaginary = (
        part + pad(_inner(is_lit) * total / weights - _inner(part), [1] * 4)
        for total, part in zip(sums, (real, imaginary), strict=True)
    )
    return real, imaginary, pad((disagreement >= 2.5).any(-3), [1] * 4)


def _count_cycles(turns: Tensor) -> Tensor:
    """Each frequency's whole count of cycles.

    Lengths count in steps of 0.625 m of range, in which the periods are 3, 15 and 2: the first two agree on a length
    below 15, and the third then says whether to add 15.
    """
    t0, t1, t2 = (period * part for period, part in zip((3, 15, 2), turns.unbind(-3), strict=True))
    first = t0 + 3 * ((t1 - t0) / 3 + 0.5).floor()
    parity = (first - t2).abs().remainder(2)
    half = 15 * ((parity > 0.5) & (parity < 1.5))
    third = t2 + 2 * ((first + half - t2) / 2 + 0.5).floor()
    return torch.stack([(first + half) / 3, (t1 + half) / 15, third / 2], -3)


def _is_consistent(cycles: Tensor, amplitude: Tensor) -> Tensor:
    """Whether the counts lie close enough, for their amplitude, to the line of consistent ones: (10, 2, 15)."""
    counts, line = cycles.unbind(-3), (0.551318, 0.110264, 0.826977)
    distance2 = sum((counts[axis - 1] * line[axis] - counts[axis] * line[axis - 1]).square() for axis in range(3))
    exponent = 3.321928 * (0.7694894 - 0.5330578 * 0.30103 * amplitude.clamp_min(1).log())
    return math.tau**2 * distance2 <= exponent.exp().clamp(0.3490659, 0.6108653).square()


def _is_flying(z_m: Tensor, amplitude: Tensor) -> Tensor:
    """Between a nearer and a farther neighbour, where the brightness also changes. A z of 0 is not trusted."""
    depths, amplitudes = (torch.stack([_inner(image, *offset) for offset in OFFSETS]) for image in (z_m, amplitude))
    centre = _inner(z_m)
    front, back = centre - torch.where(depths > 0, depths, centre).amin(0), depths.amax(0) - centre
    is_between = (front > 50 * MILLIMETRE) & (back > 30 * MILLIMETRE) & (front.maximum(back) > 100 * MILLIMETRE)
    mean = amplitudes.mean(0)
    return is_between & ((amplitudes - mean).square().mean(0) >= (0.05 * mean.clamp_min(50)).square())


class LF2(Decoder):
    """The `lf2` decoder, with the filters and limits that the camera's file sets. Its tests only clear `valid`."""

    kind = "lf2"

    def forward(self, raw: Tensor, framing: Tensor | None = None) -> Depth:
        """From [..., 9, row, column]. Cropped or flipped samples need their `drawn_framing`."""
        real, imaginary = (
            torch.stack([gain * plane for gain, plane in zip(FREQUENCY_GAINS, part.unbind(-3), strict=True)], -3)
            for part in self.phasors(raw)
        )
        least_amplitude = self._constants["min_amplitude_dn"]
        bilateral_filter, edge_filter = (wanted and min(raw.shape[-2:]) > 2 for wanted in self._constants["filters"])
        disagrees = torch.zeros_like(real.select(-3, 0), dtype=torch.bool)
        if bilateral_filter:
            real, imaginary, disagrees = _smooth(real, imaginary, least_amplitude)

        cycles, amplitude = _count_cycles(turns_of(real, imaginary)), _length(real.detach(), imaginary.detach())
        is_lit = (amplitude.amin(-3) >= least_amplitude) & (amplitude.sum(-3) >= 10)
        valid = is_lit & _is_consistent(cycles.detach(), amplitude.amax(-3))
        depth = self._depth(cycles.mean(-3) * PATH_PER_CYCLE_M, valid, framing)
        if edge_filter:
            is_flying = _is_flying(depth.z_m.detach() * (depth.valid & ~disagrees), amplitude.sum(-3))
            depth = depth._replace(valid=depth.valid & ~disagrees & ~pad(is_flying, [1] * 4))
        return self._within_limits(depth)
