"""Samples from `echolux serve`."""

import contextlib
import http.client
import json
import os
import random
import socket
import threading
import time
import urllib.parse
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

import numpy as np
from numpy.typing import NDArray

from echolux._arguments import FieldNames, field_names, require_counts
from echolux._core import InputError
from echolux.camera import Sample

_WORTH_RETRYING = {408, 429, 502, 503, 504}
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.02, 2.0


class ServerError(RuntimeError):
    """The server gave no usable answer in time, or serves other data than it did."""


def _read_safetensors(body: NDArray[np.uint8]) -> Sample:
    """The arrays share the body's memory."""
    start = 8 + int.from_bytes(body[:8].tobytes(), "little")
    header = json.loads(body[8:start].tobytes())
    names = header.pop("__metadata__")["fields"].split(",")
    arrays = {}
    for name in names:
        kind, bits = header[name]["dtype"][0].lower(), int(header[name]["dtype"][1:])
        begin, end = header[name]["data_offsets"]
        arrays[name] = body[start + begin : start + end].view(f"<{kind}{bits // 8}").reshape(header[name]["shape"])
    return arrays


def _cut_off(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class Client:
    """A server's set of transients. Any thread and any forked process may use it.

    One attempt takes at most `timeout_s`. A busy, restarting or unreachable server is tried again for `retry_s`, and
    then ServerError is raised. `token` is by default the environment's ECHOLUX_TOKEN.
    """

    def __init__(self, url: str, token: str | None = None, timeout_s: float = 30, retry_s: float = 120) -> None:
        self._url = urllib.parse.urlsplit(url)
        if self._url.scheme not in ("http", "https") or not self._url.hostname:
            raise InputError(f"{url}: expected an address such as http://127.0.0.1:8470")
        token = token or os.environ.get("ECHOLUX_TOKEN")
        self._headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
        self._timeout_s, self._retry_s = timeout_s, retry_s
        self._idle: list[tuple[int, http.client.HTTPConnection]] = []
        self._fingerprint: str | None = None
        self.info: dict[str, Any] = json.loads(self._get("/v1/info", {}).tobytes())

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_idle": []}

    def __len__(self) -> int:
        return int(self.info["transients"])

    def sample(self, index: int, seed: int | None = None, epoch: int = 0, fields: FieldNames = None) -> Sample:
        """By default the seed is the server's."""
        require_counts(index=index)
        return self._arrays(f"/v1/samples/{index}", {"seed": seed, "epoch": epoch}, fields)

    def batch(
        self, indices: Iterable[int], seed: int | None = None, epoch: int = 0, fields: FieldNames = None
    ) -> Sample:
        """Several samples, stacked along a first axis."""
        query = {"indices": ",".join(map(str, indices)), "seed": seed, "epoch": epoch}
        return self._arrays("/v1/batch", query, fields)

    def _arrays(self, path: str, query: dict[str, Any], fields: FieldNames) -> Sample:
        return _read_safetensors(self._get(path, query | {"fields": ",".join(field_names(fields)) or None}))

    def _get(self, path: str, query: dict[str, Any]) -> NDArray[np.uint8]:
        given = urllib.parse.urlencode({name: value for name, value in query.items() if value is not None})
        target = self._url.path.rstrip("/") + path + (f"?{given}" if given else "")
        deadline, pause_s = time.monotonic() + self._retry_s, _FIRST_PAUSE_S
        while True:
            try:
                response, body = self._attempt(target)
                if response.status == HTTPStatus.OK:
                    self._check_fingerprint(response)
                    return body
                problem = f"{response.status} {body[:2000].tobytes().decode(errors='replace').strip()}"
                if response.status not in _WORTH_RETRYING:
                    error = InputError if response.status < HTTPStatus.INTERNAL_SERVER_ERROR else ServerError
                    raise error(f"{self._url.geturl()}: {problem}")
            except (OSError, http.client.HTTPException) as failure:
                problem = repr(failure)
            if time.monotonic() + pause_s > deadline:
                raise ServerError(f"{self._url.geturl()}: gave up after {self._retry_s:g} s: {problem}")
            # Uneven pauses keep workers from all coming back at once. The program's own generator is left alone.
            time.sleep(pause_s * random.SystemRandom().uniform(0.5, 1))
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)

    def _check_fingerprint(self, response: http.client.HTTPResponse) -> None:
        found = response.getheader("Echolux-Fingerprint")
        if found is None:
            raise ServerError(f"{self._url.geturl()}: is not an Echolux server")
        if self._fingerprint not in (None, found):
            raise ServerError(
                f"{self._url.geturl()}: now serves other data: its fingerprint {self._fingerprint} became {found}"
            )
        self._fingerprint = found

    def _connection(self) -> http.client.HTTPConnection:
        with contextlib.suppress(IndexError):
            while True:
                owner, connection = self._idle.pop()
                if owner == os.getpid():  # a forked worker must not speak on its parent's socket
                    return connection
        kind = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        connection = kind(self._url.netloc, timeout=self._timeout_s)
        connection.connect()
        return connection

    def _attempt(self, target: str) -> tuple[http.client.HTTPResponse, NDArray[np.uint8]]:
        connection = self._connection()
        # The socket's own time-out starts again with every byte, so it would wait for ever on a trickle.
        watchdog = threading.Timer(self._timeout_s, _cut_off, [connection.sock])
        watchdog.start()
        try:
            connection.request("GET", target, headers=self._headers)
            response = connection.getresponse()
            body = self._read_body(response)
        except BaseException:
            connection.close()
            raise
        finally:
            watchdog.cancel()
        if not response.will_close:
            self._idle.append((os.getpid(), connection))
        return response, body

    @staticmethod
    def _read_body(response: http.client.HTTPResponse) -> NDArray[np.uint8]:
        if response.length is None:  # a proxy has sent it in chunks
            return np.frombuffer(bytearray(response.read()), np.uint8)
        body = np.empty(response.length, np.uint8)
        if response.readinto(body.data) < body.size:
            raise http.client.IncompleteRead(b"", body.size)
        return body
