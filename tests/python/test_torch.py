"""echolux.torch.Dataset in a stock DataLoader."""

import itertools

import numpy as np
import pytest

import echolux
import studio

torch = pytest.importorskip("torch", reason="scripts/test runs these with a Python that has PyTorch")
DataLoader, DistributedSampler = torch.utils.data.DataLoader, torch.utils.data.DistributedSampler
pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


@pytest.fixture
def dataset(transients, small_camera):
    return echolux.torch.Dataset(transients, small_camera, "default", seed=7, fields=["raw", "z_m"], samples_per_view=2)


def raw_of(batches):
    return torch.cat([batch["raw"] for batch in batches]).numpy()


def expected(dataset, epoch, indices=range(6)):
    return np.stack([dataset.source.sample(index, 7, epoch, "raw")["raw"] for index in indices])


@pytest.mark.parametrize(("start", "persistent"), [("fork", False), ("fork", True), ("spawn", True)])
def test_each_epoch_reaches_the_workers(dataset, start, persistent):
    frames = [expected(dataset, epoch) for epoch in range(3)]  # so the parent has used TBB and HDF5
    assert (frames[0] != frames[1]).mean() > 0.5
    loader = DataLoader(
        dataset, 2, num_workers=2, multiprocessing_context=start, persistent_workers=persistent, timeout=120
    )
    next(iter(loader))  # an epoch that is broken off leaves work in flight
    for epoch in (1, 2, 0):
        dataset.set_epoch(epoch)
        np.testing.assert_array_equal(raw_of(loader), frames[epoch])


def test_ranks_share_an_epoch_and_resume_in_the_middle(dataset):
    dataset.set_epoch(5)
    seen = []
    for rank in range(2):
        sampler = DistributedSampler(dataset, num_replicas=2, rank=rank)
        sampler.set_epoch(5)
        seen += sampler
        frames = raw_of(DataLoader(dataset, sampler=sampler, num_workers=2))
        np.testing.assert_array_equal(frames, expected(dataset, 5, sampler))
        resumed = DataLoader(dataset, sampler=list(itertools.islice(sampler, 1, None)), num_workers=1)
        np.testing.assert_array_equal(raw_of(resumed), frames[1:])
    assert sorted(seen) == list(range(6))


def test_shards_are_read_in_order(cli, transients, small_camera, tmp_path):
    for seed in (0, 1):
        cli("simulate", transients, "--camera", small_camera, "--seed", seed, "-o", tmp_path / f"{seed}.h5")
    stored = np.concatenate([studio.read(tmp_path / f"{seed}.h5")["raw"] for seed in (0, 1)])
    np.testing.assert_array_equal(raw_of(DataLoader(echolux.torch.Dataset(tmp_path), 4, num_workers=2)), stored)
    with pytest.raises(echolux.InputError, match="their own camera"):
        echolux.torch.Dataset(tmp_path, camera="kinect2")


def test_training_carries_on_across_a_server_restart(dataset, serve):
    server = serve("--augment", "default")
    remote = echolux.torch.Dataset(server.url, seed=7, fields="raw", samples_per_view=10)
    batches = iter(DataLoader(remote, 2, num_workers=2, timeout=120))
    before = [next(batches) for _ in range(3)]
    server.process.kill()
    server.process.wait()
    serve("--augment", "default", port=server.port)
    np.testing.assert_array_equal(raw_of([*before, *batches]), expected(dataset, 0, range(30)))


def test_a_dataset_ends(dataset, transients):
    assert len(list(dataset)) == 6
    assert torch.equal(dataset[-1]["raw"], dataset[5]["raw"])
    with pytest.raises(echolux.InputError, match="need a camera"):
        echolux.torch.Dataset(transients)
