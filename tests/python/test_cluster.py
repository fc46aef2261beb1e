import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from distributed import Client, LocalCluster

import echolux
import recipes


def test_a_cluster_that_loses_a_worker_gives_the_plain_run(cli, tmp_path):
    recipe, plain, shared = (
        recipes.write(tmp_path / "r.yaml", recipes.rooms(8, views=2)),
        tmp_path / "a",
        tmp_path / "b",
    )
    cli("generate", recipe, "-o", plain)
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor() as pool,
    ):
        victim = min(client.run(os.getpid).values())
        run = pool.submit(echolux.generate_on_cluster, client, recipe, shared, shards=4)
        while not run.done() and len(list(shared.glob("transients/*/*.h5"))) < 3:
            time.sleep(0.002)
        assert not run.done()
        os.kill(victim, signal.SIGKILL)
        report = run.result()
    assert (report.made + report.kept, report.missing, report.failures) == (8, 0, [])
    assert recipes.contents(shared) == recipes.contents(plain)
    assert echolux.verify(shared) == []
    assert echolux.generate(recipe, shared).kept == 8
