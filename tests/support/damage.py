"""Damaged copies of a file, and a place to read them where a crash or a runaway harms no other test."""

import contextlib
import os
import pickle
import resource
import signal
from pathlib import Path

import numpy as np

import echolux

TESTS = Path(__file__).resolve().parent.parent
SEEDS, FIXTURES = TESTS / "fuzz" / "seeds", TESTS / "fixtures"
SANITIZED = "ASAN_OPTIONS" in os.environ


def cap(memory_mb=400, cpu_s=3):
    """Limits this process, and a program that it becomes, to that much more memory and CPU time. For `preexec_fn`."""
    cpu_s = int(sum(os.times()[:2])) + cpu_s * (10 if SANITIZED else 1)
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_s, cpu_s + 1))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if not SANITIZED:  # whose shadow memory takes terabytes of addresses
        data_pages = int(Path("/proc/self/statm").read_text().split()[5])
        resource.setrlimit(resource.RLIMIT_DATA, (data_pages * resource.getpagesize() + (memory_mb << 20),) * 2)


def capped(action, **limits):
    """What `action()` returns in a child process under `cap`, or the InputError that it raises. All else fails."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            cap(**limits)
            result = action()
        except BaseException as error:
            result = error if isinstance(error, echolux.InputError) else AssertionError(repr(error))
        try:
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(result, pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status == 0, signal.Signals(-status).name if status < 0 else status
    if isinstance(result := pickle.loads(answer), AssertionError):
        raise result
    return result


def refusal(action, **limits):
    """The message of the InputError that `action()` must raise under `cap`."""
    result = capped(lambda: repr(action()), **limits)
    assert isinstance(result, echolux.InputError), "it was accepted"
    return str(result)


def cuts(data, count):
    """Seeded truncations, each with its length."""
    for size in np.random.default_rng(len(data)).permutation(len(data))[:count]:
        yield size, data[:size]


def flips(data, count, start=0, end=None):
    """Seeded copies with one bit flipped in data[start:end], each with that bit's number."""
    for bit in 8 * start + np.random.default_rng(len(data)).permutation(8 * len(data[start:end]))[:count]:
        altered = bytearray(data)
        altered[bit // 8] ^= 1 << bit % 8
        yield bit, bytes(altered)


def outcomes(path, copies, read):
    """Saves each copy at `path`, and returns what `read(path)` gave for those that were not refused."""

    def run():
        accepted = {}
        for label, data in copies:
            path.write_bytes(data)
            with contextlib.suppress(echolux.InputError):
                accepted[int(label)] = read(path)
        return accepted

    return capped(run, cpu_s=60)
