"""From a scene to a transient."""

from collections.abc import Sequence

from echolux import _core
from echolux._arguments import Settings, require_counts, source_of
from echolux.camera import Camera, sampler_of


def render(
    scene: Settings,
    camera: Camera | Settings | Sequence[Camera | Settings] | None = None,
    *,
    seed: int = 0,
    noise_mm: float = 4,
    spp: float | None = None,
    unbiased: bool = False,
    rgb: bool = False,
    margin: bool = False,
) -> _core.Transient:
    """Renders a scene file, Mitsuba XML or a dict. The options are those of `echolux render`."""
    require_counts(seed=seed)
    cameras = camera if isinstance(camera, Sequence) and not isinstance(camera, str) else [camera]
    samplers = [sampler_of(one) for one in cameras if one is not None]
    return _core.render(source_of(scene), samplers, seed, noise_mm, spp, unbiased, rgb, margin)
