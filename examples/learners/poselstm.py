"""PoseLSTM (Walch et al.): the camera's pose in a known room, from one colour image.

PoseNet regresses the pose from a wide layer of features. PoseLSTM folds that layer into a matrix, and first reads it
with an LSTM in each of the four directions.
"""

import torch
from matplotlib.figure import Figure
from torch import Tensor, nn
from torch.nn import functional

from common import data
from common.colour import photographs, recoloured
from common.data import Batch
from common.job import Job, Result
from common.networks import Encoder

ROWS, COLUMNS = 16, 32  # of the folded features
SIZE_PX, ZOOM = (48, 64), 1.3  # the network sees the middle of a wider frame, which leaves room to turn the camera
SPLITS = {"test": [0, 1], "val": [2], "train": [3, 4, 5, 6, 7, 8, 9]}  # by the last digit of a trajectory's number


class FourWays(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.vertical, self.horizontal = (nn.LSTM(size, width, bidirectional=True) for size in (COLUMNS, ROWS))
        # Each cell starts as a slow average, which neither forgets the first rows nor saturates.
        for lstm in (self.vertical, self.horizontal):
            for bias in (lstm.bias_ih_l0, lstm.bias_ih_l0_reverse):
                nn.init.constant_(bias[:width], -2.5)  # the input gate
                nn.init.constant_(bias[width : 2 * width], 2.5)  # the forget gate

    def forward(self, features: Tensor) -> Tensor:
        matrix = features.view(-1, ROWS, COLUMNS)
        _, (down_and_up, _) = self.vertical(matrix.permute(1, 0, 2))
        _, (right_and_left, _) = self.horizontal(matrix.permute(2, 0, 1))
        return torch.cat([*down_and_up, *right_and_left], 1)


class PoseNetwork(nn.Module):
    """Gives the top three rows of `world_from_camera`, with a rotation that is only nearly one."""

    def __init__(self, job: Job, *, with_lstms: bool) -> None:
        super().__init__()
        widths, memory = [job.width(width) for width in (16, 32, 64, 128)], job.width(32)
        self.encoder = Encoder(3, widths, stride=2)
        reader, size = (FourWays(memory), 4 * memory) if with_lstms else (nn.Identity(), ROWS * COLUMNS)
        wide = nn.Sequential(nn.Linear(widths[-1], ROWS * COLUMNS), nn.ReLU(), nn.BatchNorm1d(ROWS * COLUMNS))
        self.head = nn.Sequential(wide, reader, nn.BatchNorm1d(size), nn.Linear(size, 12))
        nn.init.zeros_(self.head[-1].weight)

    def forward(self, images: Tensor) -> Tensor:
        return self.head(self.encoder(4 * images - 2)[-1].float().mean((2, 3))).view(-1, 3, 4)


def read(job: Job, split: str) -> Batch:
    frames = data.load(job.folder("poselstm", "train"), ["rgb", "world_from_camera", "intrinsics"])
    trajectory = torch.arange(data.count(frames)) // data.read_recipe("poselstm")["scenes"]["frames"]
    chosen = torch.isin(trajectory % 10, torch.tensor(SPLITS[split])) | job.check
    return {
        "image": photographs(frames["rgb"][chosen]),
        "pose": frames["world_from_camera"][chosen, :3].float(),
        "focal_px": frames["intrinsics"][chosen, 0, 0].float(),
    }


def turned(frames: Batch, most_rad: float) -> Batch:
    """What the camera would have seen after a random turn about its lens, which needs no depth."""
    count, _, height, width = frames["image"].shape
    spin_rad = most_rad * (2 * torch.rand(count, 1, 3) - 1) * torch.tensor([1, 1, 0.2])
    turn = torch.linalg.matrix_exp(torch.linalg.cross(torch.eye(3)[None], spin_rad))
    half_field = torch.tensor([width, height]) / (2 * frames["focal_px"][0])
    across = functional.affine_grid(torch.eye(2, 3)[None], (1, 1, *SIZE_PX), align_corners=False)
    rays = functional.pad(across * half_field / ZOOM, (0, 1), value=1).view(-1, 3) @ turn.mT
    places = (rays[..., :2] / rays[..., 2:] / half_field).view(count, *SIZE_PX, 2)
    return {
        "image": functional.grid_sample(frames["image"], places, padding_mode="border", align_corners=False),
        "pose": torch.cat([frames["pose"][..., :3] @ turn, frames["pose"][..., 3:]], 2),
    }


def learn(job: Job, name: str, network: nn.Module, train: Batch, test: Batch) -> Tensor:
    def draw() -> Batch:
        batch = turned(data.pick(train, job.batch(16)), 0.2)
        return batch | {"image": recoloured(batch["image"], 0.05)}

    def loss(batch: Batch) -> Tensor:
        return (network(batch["image"]) - batch["pose"]).norm(dim=1).sum(1).mean()

    def settled_loss(batch: Batch) -> Tensor:
        """A small batch's statistics blur the pose, so the last steps do without them."""
        for layer in network.modules():
            if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
                layer.eval()
        return loss(batch)

    job.fit(name, network, draw, loss, steps=2500, learning_rate=3e-3, share=0.25)
    job.fit(f"{name} settled", network, draw, settled_loss, steps=2500, learning_rate=5e-4, share=0.25)
    return job.predict(lambda batch: network(batch["image"]), test)


def score(poses: Tensor, truth: Tensor) -> dict[str, float]:
    left, _, right = torch.linalg.svd(poses[..., :3])
    left[..., 2] *= (left @ right).det()[:, None]  # the nearest rotation, and never a reflection
    cosine = (((left @ right) * truth[..., :3]).sum((1, 2)) - 1) / 2
    return {
        "median_m": float((poses[..., 3] - truth[..., 3]).norm(dim=1).median()),
        "median_deg": float(cosine.clamp(-1, 1).acos().rad2deg().median()),
    }


def plan(found: dict[str, Tensor], train: Tensor, truth: Tensor) -> Figure:
    figure = Figure((10, 4.5), layout="constrained")
    for number, (name, poses) in enumerate(found.items(), 1):
        axes = figure.add_subplot(1, len(found), number, title=name, aspect="equal", xlabel="x, m", ylabel="z, m")
        axes.plot(*train[:, ::2, 3].T, ".", color="0.85", label="training frames")
        axes.plot(*torch.stack([truth, poses])[..., ::2, 3].movedim(-1, 0), color="tab:red", linewidth=0.6)
        axes.plot(*truth[:, ::2, 3].T, ".", color="black", label="held-out frames, with their errors")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def run(job: Job) -> Result:
    train, test = read(job, "train"), turned(read(job, job.split), 0)
    found = {
        name: learn(job, name, PoseNetwork(job, with_lstms=with_lstms), train, test)
        for name, with_lstms in [("PoseNet", False), ("PoseLSTM", True)]
    }
    table = {name: score(poses, test["pose"]) for name, poses in found.items()}
    errors = table["PoseLSTM"]["median_m"], table["PoseNet"]["median_m"]
    return Result(*errors, "median position error, in metres", table, plan(found, train["pose"], test["pose"]))
