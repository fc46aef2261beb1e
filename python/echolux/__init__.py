"""Training data for time-of-flight and light-field depth: render a view once, then take any number of samples."""

import importlib
from typing import Any

# First, so that a conda environment's C++ library is the one loaded: its PyTorch fails with the system's.
import numpy  # noqa: F401

from echolux import light_field
from echolux._core import InputError, Transient, load, set_threads, verify
from echolux._core import version as __version__
from echolux.camera import Augmentation, Camera, Field, Sample, fields
from echolux.client import Client, ServerError
from echolux.exchange import from_depth, from_flat, from_histogram
from echolux.recipes import generate, generate_on_cluster
from echolux.rendering import render
from echolux.sets import Shards, TransientSet

__all__ = [
    "Augmentation",
    "Camera",
    "Client",
    "Field",
    "InputError",
    "Sample",
    "ServerError",
    "Shards",
    "Transient",
    "TransientSet",
    "__version__",
    "fields",
    "from_depth",
    "from_flat",
    "from_histogram",
    "generate",
    "generate_on_cluster",
    "light_field",
    "load",
    "render",
    "set_threads",
    "verify",
]


def __getattr__(name: str) -> Any:
    """Imports `echolux.torch` on first use, since PyTorch is optional and slow to load."""
    if name == "torch":
        return importlib.import_module("echolux.torch")
    raise AttributeError(f"module 'echolux' has no attribute {name!r}")
