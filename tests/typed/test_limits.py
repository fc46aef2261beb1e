"""Typed input past a limit is refused within a little memory and CPU time."""

import pytest

import studio
from damage import cap

ITOF = "type: itof\nfrequencies_hz: 20e6\nphases: 4\n"
MB = 1 << 20


def aliases(first, levels):
    return f"a0: &a0 {first}\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, levels))


YAML = {
    "size": (lambda: "#" * 49 * MB, "limited to 48 MB"),
    "brackets": (lambda: "[" * 15 * MB, "nested more than 32 deep"),
    "dashes": (lambda: "- " * 7 * MB, "nested more than 32 deep"),
    "list": (lambda: "[" + "1," * 7 * MB + "]", "limited to 1000000"),
    "anchors": (lambda: "[" + "&a " * 5 * MB + "]", "limited to 1000000"),
    "lines": (lambda: "-\n" * 7 * MB, "limited to 1000000 values"),
    "aliases": (lambda: aliases("x", 20), "limited to 1000000 values"),
    "aliases of a long text": (lambda: aliases("x" * MB, 6), "with its aliases written out"),
    "aliases in depth": (lambda: aliases("x", 99).replace("[*", "[" * 20 + "*").replace("]", "]" * 20), "32 deep"),
    "keys": (lambda: "".join(f"k{n}: 1\n" for n in range(MB)), "limited to 1000 keys"),
    "long key": (lambda: "k" * 900 + ": 1", "a key is limited to 200 bytes"),
    "long word": (lambda: "type: " + "x" * 4 * MB, 'xxx..." is unknown'),
    "image": (lambda: ITOF + "lens: {size: [8193, 1], fov_x_deg: 70}", "at most 8192"),
    "frame": (lambda: ITOF.replace("4", "99") + "lens: {size: [8000, 8000], fov_x_deg: 70}", "pixels times channels"),
    "channels": (lambda: ITOF.replace("20e6", str([20e6] * 100_000)), "at most 256 channels"),
    "gates": (lambda: ITOF + f"code: {{type: gates, pulse_s: 1e-8, gates_s: {[[0, 1e-8]] * 100_000}}}", "256"),
    "waveforms": (
        lambda: ITOF + f"code: {{type: waveforms, light: [1, 0], demodulation: {[[0, 1]] * 100_000}}}",
        "256",
    ),
    "bins": (lambda: "extends: tmf8820\ncode: {bins: 1e9}", "at most 4096"),
    "views": (lambda: "extends: hci\nviews: {grid: [99, 99]}", "at most 17"),
    "circle": (lambda: "extends: ./camera.yaml", "extend each other in a circle"),
}


def refusal(cli, *arguments):
    message = cli.refuses(*arguments, preexec_fn=cap)
    assert len(message) < 500
    return message


@pytest.mark.parametrize("name", YAML)
def test_yaml(cli, tmp_path, name):
    make, cause = YAML[name]
    (tmp_path / "camera.yaml").write_text(make())
    assert cause in refusal(cli, "analyze", tmp_path / "camera.yaml", "-o", tmp_path / "out.csv")


def test_a_long_chain_of_cameras(cli, tmp_path):
    for link in range(20):
        studio.save(tmp_path / f"{link}.yaml", {"extends": f"{link + 1}.yaml"})
    assert "limited to 16 cameras" in refusal(cli, "info", tmp_path / "0.yaml")


@pytest.mark.parametrize(
    ("make", "cause"),
    [(lambda: "1\n" * 4 * MB, "limited to 1000000 lines"), (lambda: "1," * 4 * MB, "lines of 1 MB")],
    ids=["lines", "columns"],
)
def test_tables(cli, tmp_path, make, cause):
    (tmp_path / "t.csv").write_text(make())
    assert cause in refusal(cli, "calibrate", "--base=square", "--sweep", tmp_path / "t.csv", "-o", tmp_path / "o.yaml")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"scenes": {"generator": "rooms", "count": 1e7}}, "at most 1000000"),
        ({"scenes": {"generator": "rooms", "count": 1, "views": 1000}, "samples_per_view": 9999}, "views times frames"),
        ({"camera": [{"extends": "sinusoid"} for _ in range(99)]}, "limited to 64 cameras"),
    ],
    ids=["scenes", "samples", "cameras"],
)
def test_recipes(cli, tmp_path, settings, cause):
    recipe = studio.save(tmp_path / "recipe.yaml", {"camera": "sinusoid"} | settings)
    assert cause in refusal(cli, "generate", recipe, "-o", tmp_path / "set")


def test_requests(serve):
    server = serve()
    indices = "%2C".join([str(2**64 - 1)] * 256)
    assert server.get(f"/v1/batch?fields=valid&indices={indices}").status == 200
    with server.connect() as connection:
        connection.sendall(b"GET /v1/info HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999999\r\n\r\n")
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")
    assert server.get("/healthz").status == 200


def test_text_from_a_request_stays_text(serve):
    response = serve().get("/v1/samples/0?fields=%3Cscript%3E%0D%0ASet-Cookie:%20a=b")
    assert response.status == 400 and b"<script>" in response.body and "Set-Cookie" not in response.headers
    assert response.headers["Content-Type"].startswith("text/plain")
    assert response.headers["X-Content-Type-Options"] == "nosniff"
