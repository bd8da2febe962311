"""Against a real scheduler and worker processes, all on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import tracemalloc
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest
from distributed import Client
from support.tables import random_table

from dtcli.errors import DtreeError, SettingsError
from dtcli.evaluate.choosing.comparison import compare
from dtcli.evaluate.choosing.tuning import tune
from dtcli.evaluate.validation import cross_validate
from dtcli.learn.registry import learner_for
from dtcli.learn.tree.learner import GreedyTree
from dtcli.learn.tuning.learner import Tuner
from dtcli.model.file.document import dumps
from dtcli.runtime.cluster import connection, work
from dtcli.runtime.cluster.current import cluster, on_cluster

pytestmark = pytest.mark.cluster

BIN = Path(sys.executable).parent
IRIS = Path(__file__).parents[2] / "datasets/iris.arff"
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def running(folder, *command):
    environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
    process = subprocess.Popen(
        [BIN / "dask", *command, *ON_LOOPBACK], env=environment, stderr=subprocess.DEVNULL
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


class Scheduler:
    """A scheduler, and workers on request."""

    def __init__(self, stack, folder):
        self.stack, self.folder, file = stack, folder, folder / "scheduler.json"
        self.process = stack.enter_context(
            running(folder, "scheduler", "--port", "0", "--scheduler-file", file)
        )
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.process.poll() is None
            time.sleep(0.02)
        self.address = json.loads(file.read_text())["address"]

    @contextmanager
    def client(self):
        with Client(self.address, set_as_default=False) as client:
            yield client

    def add_workers(self, count, *options):
        command = "worker", self.address, "--nthreads", "1", "--no-nanny", *options
        with self.client() as client:
            before = len(client.nthreads())
            workers = [self.stack.enter_context(running(self.folder, *command)) for _ in range(count)]
            client.wait_for_workers(before + count, timeout=60)
        return workers


@pytest.fixture
def scheduler(tmp_path):
    with ExitStack() as stack:
        yield Scheduler(stack, tmp_path)


@pytest.fixture(scope="module")
def two_workers(tmp_path_factory):
    with ExitStack() as stack:
        scheduler = Scheduler(stack, tmp_path_factory.mktemp("cluster"))
        scheduler.add_workers(2)
        yield scheduler


@pytest.fixture
def sent(monkeypatch):
    """The arguments of each task."""
    calls, add = [], work.Batch.add
    monkeypatch.setattr(work.Batch, "add", lambda *it: calls.append(it[3:]) or add(*it))
    return calls


ONE_TREE = [
    GreedyTree(),
    GreedyTree(mdl_correction=False, min_leaf=5),
    GreedyTree(prune="mdl", attributes_per_node=2),
    learner_for("cart", alpha=0.0001),
    learner_for(boost=2),
]


@pytest.mark.parametrize("seed", range(len(ONE_TREE)))
def test_one_tree_is_shared_out_and_is_the_same(two_workers, sent, seed):
    data = random_table(seed, rows=100_000, gaps=0.05 * (seed % 2))
    expected = dumps(ONE_TREE[seed].train(data))
    with on_cluster(two_workers.address):
        assert dumps(ONE_TREE[seed].train(data)) == expected
    sizes = [len(node.plan.target.values) for (node,) in sent]
    assert len(sizes) > 1 and max(sizes) < len(data) / 4


@pytest.mark.parametrize("learner", [learner_for(bag=5, missing="ignore"), learner_for(forest=25)])
def test_members_run_as_tasks_and_are_the_same(two_workers, sent, learner):
    data = random_table(1, rows=2000, gaps=0.05)
    with on_cluster(two_workers.address):
        there = learner.train(data)
    assert len(sent) == len(there.trees) > 1 and dumps(there) == dumps(learner.train(data))


def test_folds_tuning_and_comparing_are_the_same(two_workers, sent):
    data, learners = random_table(2, rows=500), {"c45": GreedyTree(), "forest": learner_for(forest=3)}

    def results():
        tuning, compared = (
            tune(data, Tuner.from_options({}), 2),
            compare([("data", data)], learners, 3, 2, 1).files[0].results,
        )
        figures = [
            cross_validate(data, GreedyTree(), 10).to_json(),
            tuning.to_json(),
            [it.figure for it in compared],
        ]
        return repr(figures), dumps(tuning.model)

    with on_cluster(two_workers.address):
        there = results()
    assert len(sent) == 5 + 2 + 12 + 10 and there == results()


def test_the_table_goes_to_each_worker_once(two_workers):
    data = random_table(1, rows=50_000)
    with two_workers.client() as client:

        def fetched():
            return sum(
                client.run(lambda dask_worker: dask_worker.state.transfer_incoming_count_total).values()
            )

        before = fetched()
        with on_cluster(two_workers.address):
            cross_validate(data, GreedyTree(), 20)
        assert fetched() - before <= 1  # the other worker had it from the scheduler


def test_an_error_in_a_task_is_the_same_error(two_workers):
    with on_cluster(two_workers.address), pytest.raises(DtreeError, match="Holding out one part in 50"):
        cross_validate(random_table(1, rows=30), GreedyTree(prune="rep", prune_folds=50), 3)


def at_task(monkeypatch, number, action):
    add, count = work.Batch.add, iter(range(1, 10**9))

    def adding(*arguments):
        add(*arguments)
        if next(count) == number:
            action()

    monkeypatch.setattr(work.Batch, "add", adding)


@pytest.mark.parametrize("learner", [GreedyTree(mdl_correction=False), learner_for(forest=12, max_depth=9)])
def test_the_model_is_the_same_when_a_worker_is_killed_midway(scheduler, monkeypatch, learner):
    data, victim = random_table(1, rows=100_000, gaps=0.05), scheduler.add_workers(2)[0]
    expected = dumps(learner.train(data))
    at_task(monkeypatch, 5, victim.kill)
    with on_cluster(scheduler.address):
        assert dumps(learner.train(data)) == expected
    assert victim.wait(10) != 0


@pytest.mark.parametrize(
    ("lost", "message"), [("scheduler", "scheduler has gone"), ("worker", "workers have gone")]
)
def test_losing_the_whole_cluster_is_an_error(scheduler, monkeypatch, lost, message):
    victim = {"worker": scheduler.add_workers(1)[0], "scheduler": scheduler.process}[lost]
    monkeypatch.setattr(work, "TIMEOUT", 1)
    monkeypatch.setattr(connection, "TIMEOUT", 1)
    at_task(monkeypatch, 3, victim.kill)
    with pytest.raises(DtreeError, match=message), on_cluster(scheduler.address):
        cross_validate(random_table(1, rows=5000), GreedyTree(), 10)


def test_leaving_with_tasks_unfinished_does_not_hold_up_the_next_run(two_workers):
    for _ in range(30):
        with on_cluster(two_workers.address):
            found, batch = [], cluster().batch()
            batch.add(found.append, len, "abc")
            batch.finish()
            assert found == [3]
            for _ in range(4):
                batch.add(id, time.sleep, 0.02)


def test_a_worker_with_another_version_is_named(scheduler):
    other = "--preload", "from dtcli import version; version.VERSION = '0.0.1'"
    (first,) = scheduler.add_workers(1)
    with on_cluster(scheduler.address):
        scheduler.add_workers(1, *other)
        first.kill()
        with pytest.raises(DtreeError, match=r"just joined has dtree 0\.0\.1"):
            cross_validate(random_table(1), GreedyTree(), 3)
    with (
        pytest.raises(DtreeError, match=r"worker at tcp://127.* has dtree 0\.0\.1"),
        on_cluster(scheduler.address),
    ):
        pass


def test_no_scheduler_no_worker_and_no_address_each_have_their_message(scheduler, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT", 1)
    with socket.socket() as unheard, socket.create_server(("127.0.0.1", 0)) as silent:
        unheard.bind(("127.0.0.1", 0))
        for own in unheard, silent:
            address = f"tcp://127.0.0.1:{own.getsockname()[1]}"
            with pytest.raises(DtreeError, match="no Dask scheduler answered"), on_cluster(address):
                pass
    with pytest.raises(DtreeError, match="there is no worker"), on_cluster(scheduler.address):
        pass
    with pytest.raises(SettingsError, match="give local, or an address"), on_cluster("127.0.0.1"):
        pass


def test_local_listens_on_loopback_alone_and_refuses_clients_without_its_keys():
    before = psutil.Process().children(recursive=True)
    with on_cluster("local"):
        started = [it for it in psutil.Process().children(recursive=True) if it not in before]
        sockets = [it for process in [psutil.Process(), *started] for it in process.net_connections()]
        assert {it.laddr.ip for it in sockets if it.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        with pytest.raises(OSError):
            Client(
                cluster().client.scheduler.address.replace("tls:", "tcp:"), timeout=1, set_as_default=False
            )


def test_the_command_prints_the_same_on_a_local_cluster_and_leaves_nothing(tmp_path):
    def printed(*options):
        command = [BIN / "dtree", "eval", IRIS, *options]
        done = subprocess.run(command, capture_output=True, env=os.environ | {"TMPDIR": str(tmp_path)})
        return done.returncode, done.stdout, done.stderr

    assert printed("--cluster", "local") == printed()
    assert not list(tmp_path.iterdir())


def test_what_has_been_sent_is_not_kept(two_workers):
    with on_cluster(two_workers.address):
        batch = cluster().batch()
        tracemalloc.start()
        for _ in range(40):
            batch.add(id, len, bytes(100_000))
            batch.finish()
        kept = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    assert kept < 2_000_000


@pytest.mark.parametrize("moment", ["starting", "listening"])
def test_ctrl_c_at_a_terminal_ends_a_local_cluster_quietly(tmp_path, moment, posix):
    command = [BIN / "dtree", "eval", IRIS, "--repeats", "9999", "--cluster", "local", "--jobs", "1"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    process = psutil.Popen(command, stderr=subprocess.PIPE, env=environment, start_new_session=True)
    workers = []
    while not any(moment == "starting" or it.net_connections() for it in workers):
        time.sleep(0.05)
        assert process.poll() is None
        workers = [it for it in process.children() if "--multiprocessing-fork" in it.cmdline()]
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[1] == b"Interrupted.\n"
    assert not any(it.is_running() for it in workers) and not list(tmp_path.iterdir())
