import os
import signal
import subprocess
import sys
import time
from itertools import count, islice

import psutil
import pytest

from graphsvc.errors import GraphsvcError
from graphsvc.sources.workers import map_chunks

UNGUARDED_SCRIPT = """
import os, time
from graphsvc.sources.workers import map_chunks
try:
    for pid in map_chunks(lambda chunk: time.sleep(0.05) or [os.getpid()], range(10**6), workers=2):
        print(pid, flush=True)
except KeyboardInterrupt:
    pass
"""


def test_a_small_input_stays_in_this_process():
    assert set(map_chunks(lambda chunk: [os.getpid()], range(100))) == {os.getpid()}


def test_workers_keep_the_order_and_read_little_ahead():
    numbers = count()
    results = map_chunks(lambda chunk: [(n, os.getpid()) for n in chunk], numbers, workers=2, chunk_size=2)
    found, pids = zip(*islice(results, 100), strict=True)
    results.close()
    assert found == tuple(range(100)) and os.getpid() not in pids
    assert next(numbers) <= 120


def test_a_dead_worker_gives_a_message():
    with pytest.raises(GraphsvcError, match="worker process died"):
        list(map_chunks(lambda chunk: os._exit(1), range(1000), workers=2))


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("ending", ["kill", "ctrl-c"])
def test_no_worker_outlives_an_unguarded_script(tmp_path, ending):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as script:
        worker = int(script.stdout.readline())
        assert worker in [child.pid for child in psutil.Process(script.pid).children()]
        script.kill() if ending == "kill" else os.killpg(script.pid, signal.SIGINT)
        _, errors = script.communicate(timeout=60)  # The pipes close only when every child has ended.
    assert b"Traceback" not in errors


def test_a_cluster_gives_the_same_results_when_a_worker_is_killed():
    distributed = pytest.importorskip("distributed")

    def squares(chunk):
        time.sleep(0.02)
        return [(n * n, os.getpid()) for n in chunk]

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster:
        results = map_chunks(squares, range(200), scheduler=cluster.scheduler_address, chunk_size=5)
        first = next(results)
        assert first[1] in [worker.pid for worker in cluster.workers.values()]
        psutil.Process(first[1]).kill()
        found, pids = zip(first, *results, strict=True)
    assert found == tuple(n * n for n in range(200))
    assert len(set(pids)) >= 2
