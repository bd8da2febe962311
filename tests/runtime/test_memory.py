"""Learning with part of the table on disk."""

import errno
import os
import signal
import subprocess
import sys
import time
from contextvars import ContextVar
from pathlib import Path

import numpy as np
import psutil
import pytest
from support.tables import from_arrays, random_table

from dtcli.errors import DtreeError, SettingsError
from dtcli.evaluate.metrics import score
from dtcli.evaluate.validation import cross_validate, on_test_rows
from dtcli.learn.greedy import detached, scheduler
from dtcli.learn.prune import weighted_rows
from dtcli.learn.registry import learner_for
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.file.document import dumps
from dtcli.runtime import budget, memory, scratch, threads

DTREE = str(Path(sys.executable).with_name("dtree"))
linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

VARIANTS = [
    GreedyTree(),
    GreedyTree(mdl_correction=False),
    GreedyTree(mdl_correction=False, min_leaf=1, confidence=0.4, nominal_splits="binary"),
    GreedyTree(prune="rep", missing="ignore"),
    GreedyTree(prune="mdl", missing="branch", numeric_splits="intervals"),
    GreedyTree(attributes_per_node=2, class_weights=(("v0", 2.5),)),
    learner_for("c50"),
    learner_for("cart", prune_folds=2),
    learner_for("oc1", oblique="fit", max_depth=6),
]


@pytest.fixture
def tight(monkeypatch):
    """A budget that spills a few thousand rows, and lets subtrees of a few hundred back into memory."""
    for name, value in {"BASE": 0, "FEW_ROWS": 20, "TREE_COPIES": 0}.items():
        monkeypatch.setattr(budget, name, value)
    monkeypatch.setattr(scratch, "SMALL", 2000)
    monkeypatch.setattr(weighted_rows, "LEAST_SHARED_ROWS", 150)
    monkeypatch.setattr(budget, "spilling", lambda: budget._current.get().stated is not None)
    return lambda: budget.budget(250_000)


def count_calls(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(1) or function(*arguments))
    return calls


@pytest.mark.parametrize("seed", range(45))
def test_the_model_is_the_same_from_disk(seed, tight, monkeypatch):
    data, learner = random_table(seed, rows=4000), VARIANTS[seed % len(VARIANTS)]
    expected = dumps(learner.train(data))
    files = count_calls(monkeypatch, scratch, "_mapped")
    with threads.limit(1 + seed % 2), tight():
        assert dumps(learner.train(data)) == expected
    assert files


def test_subtrees_that_fit_are_grown_and_pruned_in_memory(tight, monkeypatch):
    grown = count_calls(monkeypatch, detached.DetachedNode, "stack")
    pruned = count_calls(monkeypatch, weighted_rows._Work, "_in_memory")
    with tight():
        GreedyTree(mdl_correction=False).train(random_table(1, rows=4000, gaps=0.05))
    assert len(grown) > 4 and len(pruned) > 4


def test_finished_subtrees_hold_no_spare_room(tight, monkeypatch):
    trees, join = [], scheduler.joined
    monkeypatch.setattr(
        scheduler, "joined", lambda parts: trees.extend(it.tree for it in parts) or join(parts)
    )
    with tight():
        GreedyTree().train(random_table(1, rows=4000, gaps=0.05))
    assert len(trees) > 4 and all(it.counts.flags.owndata and it.records.flags.owndata for it in trees)


def test_a_regression_tree_and_its_folds_are_the_same_from_disk(tight):
    random = np.random.default_rng(0)
    columns = [random.normal(size=3000), random.integers(0, 5, 3000)]
    data = from_arrays(columns, np.sin(columns[0]) + columns[1] + random.normal(size=3000))
    learner = learner_for("cart", alpha=0.001)
    expected = dumps(learner.train(data)), cross_validate(data, learner, 3).to_json()
    with tight():
        assert (dumps(learner.train(data)), cross_validate(data, learner, 3).to_json()) == expected


def test_the_scores_of_many_blocks_are_not_all_held_at_once(monkeypatch):
    data = random_table(1, rows=2000, gaps=0)
    model, held, pooled = GreedyTree().train(data), [], score.Score.pooled
    expected = on_test_rows(model, data).score.weighted_average
    monkeypatch.setattr(score, "BLOCK_CELLS", 1)
    monkeypatch.setattr(score, "LEAST_BLOCK", 10)
    monkeypatch.setattr(score.Score, "pooled", lambda parts: held.append(len(parts)) or pooled(parts))
    assert on_test_rows(model, data).score.weighted_average == pytest.approx(expected)
    assert max(held) < 50 < sum(held)


def test_without_a_budget_it_spills_when_little_is_free(monkeypatch):
    monkeypatch.setattr(budget, "_current", ContextVar("budget", default=budget.Budget()))  # noqa: B039
    monkeypatch.setattr(budget, "SURELY_FREE", 0)
    monkeypatch.setattr(memory, "available", lambda: 70 << 20)
    small, large = scratch.empty(1 << 18), scratch.empty(1 << 20)
    assert small.flags.owndata and not large.flags.owndata and budget.spilling()
    del large
    assert not budget.spilling()


def test_a_tree_that_outgrows_the_budget_is_refused(monkeypatch):
    monkeypatch.setattr(budget, "TREE_COPIES", 10**6)
    with pytest.raises(DtreeError, match="outgrown --memory 100M"), budget.budget(100 << 20):
        GreedyTree().train(random_table(1, rows=4000))


@linux
def test_a_full_disk_is_named(tight, monkeypatch, tmp_path):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "posix_fallocate", full)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with pytest.raises(DtreeError, match=f"{tmp_path}: .* No space left on device.*TMPDIR"), tight():
        GreedyTree().train(random_table(1, rows=4000))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "size"), [("512M", 512 << 20), ("512 MB", 512 << 20), ("1.5g", 3 << 29), ("2GiB", 2 << 30)]
)
def test_sizes_are_read_as_people_write_them(text, size):
    assert memory.parsed(text) == size


@pytest.mark.parametrize("text", ["512", "lots", "-1G", "1e3M", ""])
def test_a_size_needs_a_unit(text):
    with pytest.raises(SettingsError, match="such as 512M"):
        memory.parsed(text)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """900,000 rows, with missing values and weights. In memory they take over 200 MB."""
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("large") / "large.csv"
    cells = random.integers(0, 999, (30_000, 4))
    labels = (cells[:, 0] + cells[:, 1] + random.normal(scale=99, size=len(cells))) // 700
    lines = [
        f"{a},{b or ''},{c},k{d % 7},{1 + d % 3 / 2},c{label:.0f}\n"
        for (a, b, c, d), label in zip(cells, labels, strict=True)
    ]
    path.write_text("a,b,c,d,w,class\n" + "".join(lines) * 30)
    return path


def start(*arguments, scratch_folder, **options):
    environment = os.environ | {"TMPDIR": str(scratch_folder)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([DTREE, *map(str, arguments)], env=environment, text=True, **pipes, **options)


def own_memory(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int((status.partition("RssAnon:")[2] or "0").split()[0]) << 10


def peak_memory(process):
    peak = 0
    while process.poll() is None:
        peak = max(peak, own_memory(process))
        time.sleep(0.002)
    return peak


def many_columns():
    """Each is small, and is copied, since its two spellings of one label are merged."""
    rows = np.random.default_rng(0).choice(["a", "b", "A"], (100, 300), p=[0.5, 0.4, 0.1])
    return [f"q{at}" for at in range(300)], rows, 800


def many_classes():
    return ["x", "class"], [(str(at / 7), f"c{at % 300}") for at in range(3000)], 30


@linux
@pytest.mark.parametrize("shape", [many_columns, many_classes])
def test_the_budget_holds_whatever_the_shape(tmp_path, shape):
    names, rows, copies = shape()
    path = tmp_path / "table.csv"
    path.write_text(",".join(names) + "\n" + "".join(",".join(row) + "\n" for row in rows) * copies)
    process = start("train", path, "--max-depth", 2, "--memory", "100M", scratch_folder=tmp_path)
    assert peak_memory(process) < 100 << 20
    assert process.communicate()[0] and not process.returncode


def test_labels_that_outgrow_the_budget_are_refused_unless_they_are_ignored(dtree, tmp_path):
    path = tmp_path / "text.csv"
    path.write_text("a,text,class\n" + "".join(f"{at % 3},t{at // 3},c{at % 3}\n" for at in range(300_000)))
    assert "different labels. Give it more" in dtree("train", path, "--memory", "100M", code=1).stderr
    assert dtree("train", path, "--memory", "100M", "--ignore", "text").stdout


@linux
@pytest.mark.parametrize("command", [["train"], ["eval", "--folds", 2]])
def test_a_process_keeps_to_its_budget_and_prints_the_same(large, tmp_path, command):
    options = "--weight", "w", "--max-depth", 6, "--format", "json"
    with large.open() as file:
        expected = start(*command, "-", *options, scratch_folder=tmp_path, stdin=file).communicate()
    with large.open() as file, subprocess.Popen(["cat"], stdin=file, stdout=subprocess.PIPE) as pipe:
        process = start(
            *command, "-", *options, "--memory", "110M", scratch_folder=tmp_path, stdin=pipe.stdout
        )
        peak = peak_memory(process)
    assert process.communicate() == expected and not process.returncode
    assert 20 << 20 < peak < 110 << 20
    assert not list(tmp_path.iterdir())


@linux
def test_it_spills_by_itself_under_a_small_ulimit(large, tmp_path):
    command = [DTREE, "train", large, "--max-depth", "3", "--jobs", "2", "-o", "-"]
    confined = ["bash", "-c", 'ulimit -d 170000; exec "$@"', "bash", *command]
    expected, found = (
        subprocess.run(it, capture_output=True, env=os.environ | {"TMPDIR": str(tmp_path)})
        for it in (command, confined)
    )
    assert (found.returncode, found.stdout) == (0, expected.stdout)


@linux
def test_scratch_files_are_private_and_have_no_name_to_leave_behind(large, tmp_path):
    process = start("eval", large, "--memory", "100M", scratch_folder=tmp_path)
    files = []
    while not files and process.poll() is None:
        process.send_signal(signal.SIGSTOP)
        while psutil.Process(process.pid).status() not in ("stopped", "zombie"):
            time.sleep(0.001)
        opened = Path(f"/proc/{process.pid}/fd").iterdir()
        files = [link.stat() for link in opened if link.readlink().is_relative_to(tmp_path)]
        process.send_signal(signal.SIGCONT)
        time.sleep(0.01)
    assert files and all(file.st_mode & 0o077 == 0 and file.st_nlink == 0 for file in files)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1] == "Interrupted.\n"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train --memory 10M", "--memory 10M is too little. Give 100M or more"),
        ("train --memory 1G --forest 5", "--forest keeps its rows in memory"),
        ("train --memory 1G --missing fill", "--missing fill keeps its rows in memory"),
        ("train --memory 100M --cluster local", "--cluster takes 64M. Give 164M or more"),
        ("eval --memory 1G --tune", "--tune keeps its rows in memory"),
    ],
)
def test_what_cannot_keep_to_a_budget_is_refused_before_the_file_is_opened(dtree, arguments, message):
    assert message in dtree(*arguments.split(), "absent.csv", code=2).stderr


def test_too_many_rows_for_the_budget_are_refused_with_the_size_that_would_do(dtree, tmp_path):
    (tmp_path / "long.csv").write_bytes(b"a,class\n" + b"1,x\n2,y\n" * 3_000_000)
    refusal = dtree("train", "long.csv", "--memory", "100M", code=1).stderr
    assert "--memory 100M is too little: about 6 million rows need 172M" in refusal
