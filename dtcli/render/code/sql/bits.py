"""Labels as bits, so that a test of many is one &. Thousands of IN lists take a database minutes to plan."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from dtcli.data.schema import Schema
from dtcli.render.code.program import Instruction, Program
from dtcli.render.code.sql.text import label, quoted

FEW_LABELS = 3  # are as quick by name
WORD = 62  # bits of a BIGINT


class LabelBits:
    """Of trees whose tests have two branches and one route. Labels that no test parts share a bit."""

    def __init__(self, schema: Schema, program: Program, names: Mapping[int, str]) -> None:
        self.columns: dict[str, str] = {}  # each one's expression
        self.conditions: dict[int, str] = {}  # by child
        by_attribute = defaultdict(list)
        for step in program.steps:
            if step.routes and len(schema.attributes[step.routes[0].attribute].values) > FEW_LABELS:
                by_attribute[step.routes[0].attribute].append(step)
        self.attributes = set(by_attribute)
        for at, steps in by_attribute.items():
            self._add(names[at], schema.attributes[at].values, steps)

    def _add(self, name: str, labels: Sequence[str], steps: list[Instruction]) -> None:
        goes_first = np.array([_goes_first(step, len(labels)) for step in steps])
        patterns: dict[bytes, int] = {}
        places = np.array([patterns.setdefault(it.tobytes(), len(patterns)) for it in goes_first.T])
        _, examples = np.unique(places, return_index=True)
        tests: defaultdict[int, list[str]] = defaultdict(list)
        for start in range(0, len(patterns), WORD):
            word, own = f"b{len(self.columns)}", examples[start : start + WORD]
            *bits, missing = (1 << it if 0 <= it < WORD else 0 for it in (places - start).tolist())
            whens = (f"WHEN {quoted(label(text))} THEN {bit}" for text, bit in zip(labels, bits, strict=True))
            self.columns[word] = f"CAST(CASE {name} {' '.join(whens)} ELSE {missing} END AS BIGINT)"
            sides = np.stack([goes_first[:, own], ~goes_first[:, own]], axis=1)
            masks = sides @ (1 << np.arange(len(own), dtype=np.int64))
            for step, pair in zip(steps, masks.tolist(), strict=True):
                for child, mask in zip(step.children, pair, strict=True):
                    tests[child] += [f"({word} & {mask}) > 0"] if mask else []
        self.conditions |= {child: " OR ".join(it) or "FALSE" for child, it in tests.items()}


def _goes_first(step: Instruction, labels: int) -> list[bool]:
    """For each label, and then a missing value: whether it takes the first branch."""
    (route,), ((rest, _),) = step.routes, step.shares
    nodes = [route.nodes[at] for at in np.searchsorted(route.cuts, np.arange(labels)).tolist()]
    return [(rest if node is None else node) == step.children[0] for node in [*nodes, None]]
