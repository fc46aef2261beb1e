"""A running `echolux serve`, and plain ways to talk to it."""

import contextlib
import http.client
import socket
from pathlib import Path


class Server:
    def __init__(self, process):
        self.process = process
        greeting = process.stdout.readline()
        assert "http://127.0.0.1:" in greeting, process.communicate()[1]
        self.url = greeting.split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    def get(self, target, method="GET", **headers):
        """The response, with its content as `body`."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, target, headers=headers)
            response = connection.getresponse()
            response.body = response.read()
            return response

    def metric(self, name):
        lines = self.get("/metrics").body.decode().splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"echolux_{name} "))

    def memory_mb(self):
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * 4096 / 1e6


def request(target):
    return f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
