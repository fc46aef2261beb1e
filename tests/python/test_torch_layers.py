"""The layers of echolux.torch against the C++ camera, closed forms and finite differences."""

import csv
import math

import numpy as np
import pytest

import echolux
import studio

torch = pytest.importorskip("torch", reason="scripts/test runs these with a Python that has PyTorch")
from echolux.torch import LF2, LearnableCamera, PhaseDecoder  # noqa: E402

LENS = studio.camera()["lens"]
TINY = {"size": [5, 4], "fov_x_deg": 60}
DEVICES = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]
ROUGH = {
    "texture": {"albedo_scale": [0.005, 1], "patterns": ["noise", "checks"]},
    "motion": {"camera_turn_deg_s": 90, "objects": 2, "object_speed_m_s": 3},
}
DECODERS = {
    "lf2": (LF2, studio.camera()),
    "lf2 unfiltered": (LF2, studio.camera(decoder={"bilateral_filter": False, "edge_filter": False, "max_z_m": 3})),
    "lf2 in the dark": (LF2, studio.camera(sensor={"exposure_s": 4e-5})),
    "lf2 saturated": (LF2, studio.camera(sensor={"exposure_s": 0.1, "offset_dn": 40}, delay_s=2e-9)),
    "kinect by phase": (PhaseDecoder, studio.camera(decoder={"type": "phase", "min_amplitude_dn": 20})),
    **{
        name: (PhaseDecoder, {"extends": name, "lens": LENS})
        for name in ["deeptof", "phasor", "azure-kinect", "opt8241"]
    },
    "uneven steps": (PhaseDecoder, {"extends": "multi-frequency", "lens": LENS, "taps": 2}),
}


@pytest.fixture(scope="module")
def room(transients):
    return echolux.load(transients / "a.h5")


def batch_of(camera, room, augment, fields):
    samples = [camera.capture(room, index=index, augment=augment, fields=fields) for index in range(3)]
    return {name: torch.from_numpy(np.stack([sample[name] for sample in samples])) for name in fields}


def assert_decodes_alike(depth, expected_m):
    """Rounding may tip a test or a choice of wrap that is all but tied: at most one pixel in 2000."""
    found_m = (depth.z_m * depth.valid).cpu()
    assert (expected_m > 0).float().mean() > 0.1
    assert ((found_m - expected_m).abs() > 1e-5).float().mean() <= 5e-4


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", DECODERS)
def test_decoders_agree_with_the_cameras(room, name, device):
    kind, settings = DECODERS[name]
    camera = echolux.Camera(settings)
    batch = batch_of(camera, room, ROUGH, ["raw", "decoded_z_m", "emitter"])
    decoder = kind(camera, emitter=batch["emitter"][0]).to(device)
    assert_decodes_alike(decoder(batch["raw"].to(device)), batch["decoded_z_m"])
    assert decoder.is_saturated(batch["raw"]).any() == ("saturated" in name)


def test_crops_flips_and_a_delay_map(room, tmp_path):
    np.save(tmp_path / "delay.npy", np.random.default_rng(1).uniform(0, 0.2, (studio.HEIGHT, studio.WIDTH)))
    camera = echolux.Camera(studio.camera(maps={"delay_m": tmp_path / "delay.npy"}, decoder={"type": "phase"}))
    for flip in [{}, {"horizontal": 1}, {"vertical": 1}]:
        augment = {"crop": {"size": [40, 24]}, "flip": flip}
        batch = batch_of(camera, room, augment, ["raw", "decoded_z_m", "drawn_framing"])
        assert_decodes_alike(PhaseDecoder(camera)(batch["raw"], batch["drawn_framing"]), batch["decoded_z_m"])


def wall(camera):
    """Raw frames of a tilted wall, by the closed form."""
    path_m = torch.linspace(4.05, 4.4, 20, dtype=torch.float64).view(1, 4, 5)
    phases = [math.tau * channel.frequency_hz * path_m / 299792458 + channel.phase_rad for channel in camera.channels]
    return 200 * torch.stack(phases, 1).cos(), path_m


@pytest.mark.parametrize("kind", [LF2, PhaseDecoder])
def test_decoders_invert_the_closed_form_and_pass_gradcheck(kind):
    camera = echolux.Camera({"extends": "kinect2", "lens": TINY})
    decoder, (raw, path_m) = kind(camera), wall(camera)
    assert (decoder(raw).path_m - path_m).abs().max() < (2e-4 if kind is LF2 else 1e-6)  # LF2 smooths
    torch.manual_seed(1)
    noisy = (raw + 3 * torch.randn_like(raw)).requires_grad_()
    assert torch.autograd.gradcheck(lambda raw: decoder.double()(raw).z_m[..., 1:3, :2], noisy, atol=1e-9)


@pytest.mark.parametrize("kind", [LF2, PhaseDecoder])
def test_dark_saturated_and_missing_values_spoil_no_gradient(kind):
    camera = echolux.Camera({"extends": "kinect2", "lens": TINY})
    raw = wall(camera)[0].float()
    raw[0, :, 1, 1], raw[0, 4, 1, 3], raw[0, 0, 2, 2] = 0, 32767, math.nan
    depth = kind(camera)(raw.requires_grad_())
    depth.z_m.sum().backward()
    assert raw.grad.isfinite().all()
    assert (~depth.valid[0]).nonzero().tolist() == [[1, 1], [1, 3], [2, 2]]


def limited(**changes):
    code = {"type": "sinusoid", "bandwidth_hz": 60e6, "peak_to_mean_limit": 5}
    return {"extends": "sinusoid", "code": code} | changes


def scrambled(settings, slots=24):
    torch.manual_seed(2)
    layer = LearnableCamera(settings, slots)
    for parameter in layer.parameters():
        parameter.data += 2 * torch.randn_like(parameter)
    return layer


SENSOR = {"gain_dn_e": 0.3, "offset_dn": 50, "tap_mismatch": 0.04, "dark_current_e_s": 2e5}
OPTICS = {"contrast": 0.8, "delay_s": 1e-9, "optics": {"falloff_power": 3, "blur_px": 1}}
LEARNABLE = [limited(), limited(taps=2, phases=5, sensor=SENSOR, **OPTICS)]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("settings", LEARNABLE)
def test_the_learnable_camera_is_the_camera_that_it_exports(room, settings, device, tmp_path):
    layer = scrambled(settings).to(device)
    (tmp_path / "learned.yaml").write_text(layer.camera().yaml)
    camera = echolux.Camera(tmp_path / "learned.yaml")
    expected = camera.capture(room, fields=["raw_clean", "lens"])
    response = torch.from_numpy(layer.response_camera.capture(room, fields="raw")["raw"]).to(device)
    raw = layer(response, noise=False).detach().cpu().numpy()
    assert np.abs(raw - expected["raw_clean"]).max() < 1e-4 * expected["raw_clean"].max()
    found_m, expected_m = (camera.decode(frame, expected["lens"]) for frame in (raw, expected["raw_clean"]))
    assert np.quantile(np.abs(found_m - expected_m), 0.9995) < 1e-4

    noisy = layer(response, generator=torch.Generator(device).manual_seed(1)).detach().cpu().numpy()
    deviation = layer.variance(response).detach().sqrt().cpu().numpy()
    for frame in noisy, camera.capture(room, fields="raw")["raw"]:
        assert studio.rms((frame - raw) / deviation) == pytest.approx(1, abs=0.015)  # four standard errors


@pytest.mark.parametrize("settings", LEARNABLE)
def test_fisher_information_gives_the_bound_of_analyze(cli, settings, tmp_path):
    layer = scrambled(settings)
    (tmp_path / "learned.yaml").write_text(layer.camera().yaml)
    options = ["--range-m", "1.3,2,4.4", "--albedo", 0.5, "--ambient-w-m2", 0.1, "--exposure-s", 1e-3]
    cli("analyze", tmp_path / "learned.yaml", *options, "-o", tmp_path / "bounds.csv")
    with (tmp_path / "bounds.csv").open() as file:
        rows = list(csv.DictReader(file))
    range_m = torch.tensor([[float(row["range_m"]) for row in rows]])
    radiance, contrast = 10 * 0.5 / math.pi / range_m**2, settings.get("contrast", 1)
    path_m = 2 * range_m + 299792458 * settings.get("delay_s", 0)
    response = layer.response_of(path_m, contrast * radiance, (1 - contrast) * radiance + 0.1 * 0.5 / math.pi)
    bound_m = layer.fisher_information(response).detach().rsqrt()
    assert bound_m[0].tolist() == pytest.approx([float(row["cramer_rao_m"]) for row in rows], rel=0.005)


def test_the_fisher_loss_of_sinusoids_is_the_closed_form():
    """The deviation is c / (4 pi f) * sqrt(2 / K) * noise / amplitude, where read noise outweighs the rest."""
    layer = LearnableCamera(limited(sensor={"read_noise_e": 1e4}))
    response = layer.response_of(torch.linspace(1, 19, 7)[None])
    raw = layer(response, noise=False)
    amplitude, noise = torch.hypot(raw[0] - raw[2], raw[1] - raw[3]) / 2, (1e8 + raw.mean(0)).sqrt()
    expected_m = 299792458 / (4 * math.pi * 14989622.9) * math.sqrt(2 / 4) * noise / amplitude
    assert layer.fisher_loss(response).exp().item() == pytest.approx(expected_m.mean().item(), rel=0.01)


@pytest.mark.parametrize("settings", LEARNABLE)
def test_the_learnable_camera_passes_gradcheck(settings):
    layer = scrambled(settings, slots=6).double()
    response = layer.response_of(torch.tensor([[3.0, 7.0]]).double(), 0.1, 0.02).requires_grad_()

    def outputs(*_):  # gradcheck nudges the tensors in place
        return layer(response, generator=torch.Generator().manual_seed(1)), layer.fisher_loss(response)

    assert torch.autograd.gradcheck(outputs, (response, *layer.parameters()), rtol=1e-4)


@pytest.mark.parametrize("shift", [-30, -3, 0, 3, 30])
def test_no_parameters_break_the_limits(shift):
    layer = scrambled(limited())
    layer.light_logits.data += shift
    light = layer.light.detach()
    assert light.mean() == pytest.approx(1, abs=1e-5) and light.min() >= 0 and light.max() <= 5


def test_layers_keep_to_their_device_and_precision():
    camera = echolux.Camera({"extends": "kinect2", "lens": TINY})
    raw, layer = wall(camera)[0].float(), scrambled(limited())
    response = layer.response_of(torch.full((2, 4, 5), 3.0))
    for module, run in [
        *((kind(camera), lambda module, to: module(raw.to(to), torch.zeros(1, 4)).z_m) for kind in (LF2, PhaseDecoder)),
        (layer, lambda module, to: module.fisher_loss(response.to(to)) + module(response.to(to), noise=False)),
    ]:
        with torch.autocast("cpu", torch.bfloat16):
            under_autocast = run(module, "cpu")
        assert torch.equal(under_autocast, run(module, "cpu"))
        assert run(module.to("meta"), "meta").is_meta  # a tensor left on the CPU would raise


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: LF2({"extends": "deeptof", "lens": TINY}), "80, 16 and 120 MHz"),
        (lambda: PhaseDecoder("deeptof"), "no lens"),
        (lambda: PhaseDecoder("tmf8820"), "type itof"),
        (lambda: LF2("kinect2")(torch.zeros(424, 512, 9)), r"expected \[..., 9, row"),
        (lambda: LF2("kinect2")(torch.zeros(9, 8, 8)), "drawn_framing"),
        (lambda: LF2("kinect2")(torch.zeros(9, 8, 8), torch.tensor([510, 0, 0, 0])), "outside"),
        (lambda: LF2("kinect2").half()(torch.zeros(9, 8, 8)), "autocast"),
        (lambda: LearnableCamera(limited()).bfloat16()(torch.zeros(31, 2, 2)), "autocast"),
        (lambda: LearnableCamera("sinusoid"), "bandwidth_hz"),
        (lambda: LearnableCamera("kinect2"), "one frequency"),
        (lambda: LearnableCamera(limited(sensor="none")), "shot noise"),
        (lambda: LearnableCamera(limited(), 3, light=[1, 2]), r"light of \(3,\)"),
        (lambda: LearnableCamera(limited(), 2, light=[1, math.nan]), "at least 0"),
        (lambda: LearnableCamera(limited())(torch.zeros(4, 2, 2)), "expected a response"),
    ],
)
def test_bad_input_is_refused(make, message):
    with pytest.raises(echolux.InputError, match=message):
        make()
