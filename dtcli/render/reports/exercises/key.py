"""What the teacher keeps: the answers in short, how to mark them, and the calculation."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dtcli.model.tree_model import TreeModel
from dtcli.render.outline import outline
from dtcli.render.reports.document import Block, Figures, Heading, Prose, Verbatim
from dtcli.render.reports.exercises.questions import SCORES, TITLES
from dtcli.render.reports.explain.formulas import figure, weight
from dtcli.render.text import counted
from dtcli.teach.exercises.drawing import Problem
from dtcli.teach.exercises.settings import LEAST_SPLIT

Node = dict[str, Any]  # as in explain's JSON


def written_tree(model: TreeModel) -> list[str]:
    """As a student is asked to type it."""
    return [
        "    " * it.level
        + " ".join(it.condition)
        + ("" if it.opened else f": {model.schema.classes[model.labels[it.node]]}")
        for it in outline(model)
    ]


def answer_blocks(
    problem: Problem, root: Node, grown: TreeModel, pruning: dict[str, Any] | None
) -> Iterator[Block]:
    """Numbered as the questions are, but for the last."""
    kind, nodes = problem.kind, [root, *root["below"]]
    score, key = SCORES.get(kind, "gain"), kind if kind in SCORES else "gain"
    yield from (Heading(f"{TITLES[kind]}: key for {problem.seed}", 1), Heading("Answers"))
    impurity = "gini" if kind == "gini" else "entropy"
    yield Prose(f"1. The {score if kind == 'gini' else impurity} is {figure(root[impurity])}.")
    yield Prose(f"2. The root's test is {root['test']}.")
    yield _scores(root, key, score)
    yield Prose("3. The test that is taken at each other node is in bold.")
    yield from (_scores(it, key, score) for it in root["below"] if it["chosen"])
    if kind == "ratio":
        yield Prose(" ".join(["4.", *_choices_by_gain(nodes)]))
    elif kind == "missing":
        yield Prose("4. The weights at the leaves are:")
        classes = "no", "yes"
        rows = [
            [_place(it), *(weight(it["counts"].get(name, 0)) for name in classes), it["label"]]
            for it in nodes
            if it["leaf"]
        ]
        yield Figures(["leaf", *classes, "class"], rows, [3])
    elif pruning:
        yield from (Prose("So the grown tree is:"), Verbatim(lambda _: written_tree(grown)))
        before, after = (pruning[it]["data_errors"] for it in ("before", "after"))
        yield Prose(
            f"4. The tree gets {counted(before, 'validation row')} wrong before pruning, and {weight(after)} "
            "after. The counts at each test are under Pruning, at the end."
        )


def marking_blocks(problem: Problem, answer: Sequence[str], commands: tuple[str, str]) -> Iterator[Block]:
    """The `commands` mark a student's answer, and the key itself."""
    yield Prose(f"{5 if problem.kind in ('ratio', 'missing', 'pruning') else 4}. The answer, as in key.txt:")
    yield Verbatim(lambda _: answer)
    yield Heading("Marking")
    yield Prose(
        "Put answer.txt beside the student's data.csv. In the folder that holds students and keys, run:"
    )
    yield Verbatim(lambda _: commands[:1])
    yield Prose("This marks the key itself:")
    yield Verbatim(lambda _: commands[1:])


def calculation_blocks(root: Node, calculation: Iterable[Block]) -> Iterator[Block]:
    """Explain's `calculation`, less its scores at nodes that are too light to split: no student has those."""
    nodes, light = iter([root, *root["below"]]), False
    for block in calculation:
        if isinstance(block, Heading) and block.level == 1:
            node = next(nodes)
            yield block
            if light := node["leaf"] == "min_node":
                counts = ", ".join(f"{name}: {weight(it)}" for name, it in node["counts"].items())
                yield Prose(
                    f"The rows weigh {weight(node['rows'])} ({counts}). That is less than {LEAST_SPLIT}, so "
                    f"this is a leaf: {node['label']}."
                )
        elif not light:
            yield block


def _place(node: Node) -> str:
    return ", ".join(node["path"]) or "the root"


def _scores(node: Node, key: str, title: str) -> Figures:
    usable = [it for it in node["attributes"] if it["usable"]]
    marked = [at for at, it in enumerate(usable) if it["name"] == node["chosen"]]
    rows = [[it["test"], figure(it[key])] for it in usable]
    return Figures(["test", title], rows, marked=marked, caption=f"At {_place(node)}")


def _choices_by_gain(nodes: Iterable[Node]) -> Iterator[str]:
    for node in (it for it in nodes if it["chosen"]):
        gains = {it["name"]: it["gain"] for it in node["attributes"] if it["usable"]}
        if (best := max(gains, key=gains.__getitem__)) != (chosen := node["chosen"]):
            yield (
                f"At {_place(node)}, gain would choose {best}: it gains {figure(gains[best])}, and {chosen} "
                f"{figure(gains[chosen])}."
            )
