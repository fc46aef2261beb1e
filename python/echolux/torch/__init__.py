"""Echolux in PyTorch: a dataset, differentiable decoders, and a camera whose code can be learned."""

from echolux.torch.dataset import Dataset
from echolux.torch.decoder import Decoder, Depth, PhaseDecoder
from echolux.torch.learnable_camera import LearnableCamera
from echolux.torch.lf2 import LF2

__all__ = ["LF2", "Dataset", "Decoder", "Depth", "LearnableCamera", "PhaseDecoder"]
