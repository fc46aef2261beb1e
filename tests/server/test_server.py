"""The server's answers, guards and limits, and the client's patience."""

import concurrent.futures
import http.client
import json
import os
import signal
import socket
import threading
import time

import numpy as np
import pytest
import safetensors.numpy

import echolux
import studio
from servers import request

TOKEN = "a-secret-of-the-tests"
SLOW_BATCH = "/v1/batch?indices=" + ",".join(["0"] * 120)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize("augment", ["default", "flat"])
def test_the_server_and_the_command_line_give_the_same_arrays(cli, serve, transients, small_camera, tmp_path, augment):
    options = ["--samples", 2, "--seed", 3, "--epoch", 4, "--augment", augment]
    cli("simulate", transients, "--camera", small_camera, "-o", tmp_path / "set.h5", *options)
    stored, server = studio.read(tmp_path / "set.h5"), serve("--augment", augment, "--seed", 3)
    fifth = {name: array[5] for name, array in stored.items()}

    studio.assert_same(safetensors.numpy.load(server.get("/v1/samples/5?seed=3&epoch=4").body), fifth)
    studio.assert_same(safetensors.numpy.load(server.get("/v1/batch?indices=0,1,2,3,4,5&epoch=4").body), stored)
    client = echolux.Client(server.url)
    studio.assert_same(client.sample(5, epoch=4), fifth)
    studio.assert_same(
        client.batch([4, 1], 3, 4, "valid,raw"), {name: stored[name][[4, 1]] for name in ("valid", "raw")}
    )


def test_info_health_and_metrics(serve):
    server = serve("--cache-mb", 2)
    info = json.loads(server.get("/v1/info").body)
    assert (info["transients"], info["names"], info["fields"]["raw"]["unit"]) == (3, ["a", "b", "c"], "DN")
    assert server.get("/healthz").status == 200
    for index in (0, 0, 1, 2, 0):
        assert server.get(f"/v1/samples/{index}").getheader("Echolux-Fingerprint") == info["fingerprint"]
    assert server.get("/v1/samples/0", "HEAD").body == b""
    assert server.metric("cache_hits_total") >= 2 and server.metric("cache_misses_total") >= 4
    assert 0 < server.metric("cache_bytes") <= 2 << 20
    assert server.metric('responses_total{status="200"}') >= 8


def test_bad_requests_say_what_is_wrong(serve, small_camera):
    server = serve()
    for target, status, words in [
        ("/v1/samples/-1", 400, "index: expected a whole number"),
        ("/v1/samples/99999999999999999999", 400, "index: expected"),
        ("/v1/samples/0?sead=1", 400, "did you mean seed?"),
        ("/v1/samples/0?seed=1&seed=2", 400, "twice"),
        ("/v1/samples/0?fields=raw%2Czz", 400, 'no field "zz"'),
        ("/v1/samples/0?fields=%2", 400, "hexadecimal"),
        ("/v1/batch", 400, "from 1 to 256"),
        ("/v1/batch?indices=" + "0," * 257, 400, "from 1 to 256"),
        ("/v1/samples/0?" + "a" * 17000, 431, "limited to 16384 bytes"),
        ("/v2/info", 404, "no such path"),
        ("/../a.h5", 404, "no such path"),
        ("/v1/samples/0?camera=kinect2", 400, "no parameter"),
        (f"/explorer/frame?camera={small_camera}", 422, "no camera preset"),
        ("/explorer/frame?view=3", 422, "at most 2"),
        ("/explorer/response?x=100", 422, "at most 99"),
    ]:
        response = server.get(target)
        assert (response.status, response.getheader("Content-Type")) == (status, "text/plain; charset=utf-8"), target
        assert words in response.body.decode()
    assert server.get("/v1/info", "POST").status == 405
    with pytest.raises(echolux.InputError, match='no field "zz"'):
        echolux.Client(server.url).sample(0, fields="zz")


def test_without_a_token_only_loopback_names_are_served(cli, serve, transients, small_camera):
    server = serve()
    for host in ("localhost", "LOCALHOST:1", "127.0.0.1:80", "[::1]:8470", "[::1]"):
        assert server.get("/v1/info", Host=host).status == 200
    for host in ("example.invalid", "localhost.example.invalid", "127.0.0.1.example.invalid:80", ""):
        assert server.get("/v1/info", Host=host).status == server.get("/", Host=host).status == 403

    command = ["serve", transients, "--camera", small_camera]
    no_token, weak_token = (os.environ | {"ECHOLUX_TOKEN": token} for token in ("", "short"))
    assert "set ECHOLUX_TOKEN" in cli.refuses(*command, "--port", 0, "--host", "0.0.0.0", env=no_token)
    assert "at least 16" in cli.refuses(*command, "--port", 0, env=weak_token)
    assert "already in use" in cli.refuses(*command, "--port", server.port)


def test_a_token_guards_all_but_the_health_check_and_the_page(serve):
    server = serve(token=TOKEN)
    for target in ("/v1/info", "/v1/samples/0", "/metrics", "/explorer/frame"):
        for wrong in ("", "Bearer ", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}{TOKEN}", TOKEN):
            assert server.get(target, Authorization=wrong).status == 401
        assert server.get(target, Authorization=f"Bearer {TOKEN}", Host="balancer.invalid").status == 200
    assert server.get("/healthz").status == server.get("/").status == 200
    assert len(echolux.Client(server.url, token=TOKEN)) == 3
    with pytest.raises(echolux.InputError, match="401"):
        echolux.Client(server.url, token="another")


def test_a_full_queue_answers_503_and_the_client_tries_again(serve):
    server = serve("--queue", 1, "--threads", 1)
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        statuses = [response.status for response in pool.map(server.get, [SLOW_BATCH + "&fields=decoded_z_m"] * 12)]
        assert set(statuses) == {200, 503}
        client = echolux.Client(server.url)
        assert len(list(pool.map(lambda _: client.batch(range(20), fields="raw"), range(12)))) == 12


def test_a_silent_client_is_dropped(serve):
    with serve("--timeout-s", 0.2).connect() as connection:
        connection.sendall(b"GET /v1/info HTT")
        assert connection.recv(1) == b""


def test_shutdown_finishes_the_answer_under_way(serve):
    server = serve()
    with server.connect() as idle, server.connect() as busy:
        busy.sendall(request(SLOW_BATCH))
        wait_until(lambda: server.metric("jobs") > 0 or server.metric("unsent_bytes") > 0)
        server.process.send_signal(signal.SIGTERM)
        assert idle.recv(1) == b""
        response = http.client.HTTPResponse(busy)
        response.begin()
        assert len(safetensors.numpy.load(response.read())["raw"]) == 120
    assert server.process.wait(60) == 0


def test_the_client_notices_a_replica_with_other_data(serve, transients):
    first = serve()
    client = echolux.Client(first.url)
    first.process.kill()
    first.process.wait()
    serve(source=transients / "a.h5", port=first.port)
    with pytest.raises(echolux.ServerError, match="other data"):
        client.sample(0)


@pytest.mark.parametrize("fault", ["refuses", "silent", "trickles", "cut short"])
def test_the_client_gives_up_on_a_broken_server(fault):
    def misbehave(listener):
        try:
            while True:
                with listener.accept()[0] as connection:
                    connection.recv(4096)
                    connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n{")
                    while fault == "trickles":
                        connection.sendall(b" ")
                        time.sleep(0.01)
        except OSError:
            pass

    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        if fault != "refuses":
            listener.listen()
        if fault in ("trickles", "cut short"):
            threading.Thread(target=misbehave, args=[listener], daemon=True).start()
        with pytest.raises(echolux.ServerError, match="gave up"):
            echolux.Client(f"http://127.0.0.1:{listener.getsockname()[1]}", timeout_s=0.1, retry_s=0.3)


def test_32_clients_get_no_wrong_sample_and_memory_stays_flat(serve, transients, small_camera):
    """For ECHOLUX_SOAK_S seconds. Half of the clients are slow, vanish or send rubbish."""
    duration_s = float(os.environ.get("ECHOLUX_SOAK_S", 6))
    server = serve("--augment", "default", "--cache-mb", 3, "--queue", 12, "--timeout-s", 2)
    local = echolux.TransientSet(transients, small_camera, "default")
    expected = [local.sample(index, fields="raw")["raw"] for index in range(50)]

    def honest(random, client):
        index = int(random.integers(50))
        np.testing.assert_array_equal(client.sample(index, fields="raw")["raw"], expected[index])

    def slow(_random, _client):
        with server.connect() as connection:
            for byte in request("/v1/samples/7?fields=raw"):
                connection.sendall(bytes([byte]))
                time.sleep(0.003)
            response = http.client.HTTPResponse(connection)
            response.begin()
            time.sleep(0.3)
            if response.status != 503:
                np.testing.assert_array_equal(safetensors.numpy.load(response.read())["raw"], expected[7])

    def vanishing(random, _client):
        with server.connect() as connection:
            connection.sendall(request("/v1/batch?indices=1,2,3")[: random.integers(30, 90)])
            time.sleep(random.uniform(0, 0.2))

    def malformed(random, _client):
        with server.connect() as connection:
            connection.sendall(b"\x00" + random.bytes(200) + b"\r\n\r\n")
            assert connection.recv(12) == b"HTTP/1.1 400"
        time.sleep(0.05)

    def keep_on(number):
        act = [honest, slow, honest, vanishing, honest, malformed][number % 6]
        random, client, rounds = np.random.default_rng(number), echolux.Client(server.url), 0
        while time.monotonic() < end:
            act(random, client)
            rounds += 1
        return rounds if act is honest else 0

    end, memory_mb = time.monotonic() + duration_s, []
    with concurrent.futures.ThreadPoolExecutor(32) as pool:
        rounds = pool.map(keep_on, range(32))
        while time.monotonic() < end:
            memory_mb.append(server.memory_mb())
            time.sleep(duration_s / 60)
        samples = sum(rounds)
    early_mb, late_mb = (np.median(part) for part in np.array_split(memory_mb, 4)[1::2])
    print(f"{samples} samples checked; memory {early_mb:.0f} MB in the second quarter, {late_mb:.0f} MB in the last")
    assert samples >= 16 and late_mb < early_mb + 25
    wait_until(
        lambda: server.metric("connections") == 1 and server.metric("unsent_bytes") == server.metric("jobs") == 0
    )
