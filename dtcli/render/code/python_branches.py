"""A small tree as Python's if and else."""

from collections.abc import Iterator

from dtcli.data.schema import Schema
from dtcli.io.values.dates import to_datetime
from dtcli.render.code.program import Instruction, Program, Route

DEEPEST, MOST_LEAVES = 12, 100  # beyond these, a table is easier to read


def branch_lines(schema: Schema, program: Program) -> Iterator[str]:
    """Defines leaf(row) or, where a missing value spreads a row, reach(row)."""
    if program.spreads:
        yield "\n\ndef reach(row):"
        yield '    """The leaves reached, with their shares. A missing value goes down every branch."""'
    else:
        yield "\n\ndef leaf(row: dict) -> int:"
    yield "    x = {name: read(row, name) for name in COLUMNS}"
    yield from _Branches(schema, program).lines(program.steps[0], 1)


class _Branches:
    def __init__(self, schema: Schema, program: Program) -> None:
        self.schema, self.steps, self.leaves = schema, program.steps, program.leaf_numbers()
        self.spreads = program.spreads

    def lines(self, step: Instruction, depth: int, opening: str = "if") -> Iterator[str]:
        indent, above = "    " * depth, f"share{depth - 1}" if depth > 1 else "1.0"
        if step.answer:
            leaf = self.leaves[step.node]
            yield f"{indent}yield {leaf}, {above}" if self.spreads else f"{indent}return {leaf}"
        for child in step.children:
            share = dict(step.shares).get(child, 0.0)
            if self.spreads:
                start = f"if share{depth} := {above} * ({self._condition(step, child, share)}):"
            elif child == step.children[-1] != step.children[0]:
                if not self.steps[child].answer:
                    yield from self.lines(self.steps[child], depth, "elif")
                    return
                start = "else:"
            else:
                word = opening if child == step.children[0] else "elif"
                start = f"{word} {self._condition(step, child, share > 0)}:"
            yield indent + start + (self._remark(step) if child == step.children[0] else "")
            yield from self.lines(self.steps[child], depth + 1)

    def _condition(self, step: Instruction, child: int, otherwise: float | bool) -> str:
        """The first route with an answer decides."""
        tests = [self._test(route, child) for route in step.routes]
        if len(tests) == 1 and isinstance(otherwise, bool):
            test, answers = tests[0]
            if self.schema.attributes[step.routes[0].attribute].kind == "nominal" and not otherwise:
                return test
            if answers.endswith(" is not None") and otherwise:
                return f"{answers.removesuffix('not None')}None or {test}"
            return f"not {answers} or {test}" if otherwise else f"{answers} and {test}"
        return "".join(f"{test} if {answers} else " for test, answers in tests) + str(otherwise)

    def _test(self, route: Route, child: int) -> tuple[str, str]:
        """Whether the route leads to the child, and whether it has an answer."""
        attributes = self.schema.attributes
        attribute = attributes[route.attribute]
        value = f"x[{attribute.name!a}]"
        if attribute.kind == "nominal":
            nodes = route.by_label(attribute.values)
            inside = [label for label, node in nodes.items() if node == child]
            known = [label for label, node in nodes.items() if node is not None]
            test = f"{value} == {inside[0]!a}" if len(inside) == 1 else f"{value} in {inside!a}"
            return test, f"{value} is not None" if len(known) == len(nodes) else f"{value} in {known!a}"
        if route.terms:
            value = f"weigh(row, {[(attributes[at].name, float(weight)) for at, weight in route.terms]!a})"
        test = "False"
        if child in route.nodes:
            at = route.nodes.index(child)
            if at == len(route.cuts):
                test = f"{value} > {route.cuts[-1]}"
            else:
                test = (f"{route.cuts[at - 1]} < " if at else "") + f"{value} <= {route.cuts[at]}"
        return test, f"{value} is not None"

    def _remark(self, step: Instruction) -> str:
        """Dates are compared as milliseconds."""
        dated = [it for it in step.routes[:1] if self.schema.attributes[it.attribute].kind == "date"]
        return "".join(f"  # {to_datetime(cut)}" for route in dated for cut in route.cuts)
