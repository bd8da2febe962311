"""Deep trees, ensembles and rule sets in SQL: a recursive query walks a table of the model."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from dtcli.model.base import Model
from dtcli.model.rules import LEAST_TRUST
from dtcli.model.tolerance import ROUNDING
from dtcli.ranking.decision import Decision
from dtcli.render.code.program import Instruction, Program, Route
from dtcli.render.code.sql.choice import choice, probability_columns, score_columns
from dtcli.render.code.sql.text import double, literal

NO_ATTRIBUTE = -1  # always missing

_ZERO = double(0)
_TYPES = -1, 0, -1, _ZERO, "'missing'", _ZERO, _ZERO, 0, 0, _ZERO  # an edge never taken, to type the columns
_WALK = """\
walk(id, root, node, attempt, weight, carried) AS (
  SELECT id, root, root, 0, CAST(1 AS FLOAT8), CAST(0 AS FLOAT8) FROM parsed CROSS JOIN roots
  UNION ALL
  SELECT w.id, w.root, e.next_node, e.next_attempt, w.weight * e.share,
    CASE WHEN e.role = 'add' THEN {value} ELSE 0 END
  FROM walk w CROSS JOIN parsed c CROSS JOIN edges e
  WHERE c.id = w.id AND e.node = w.node AND e.attempt = w.attempt AND CASE
    WHEN e.role = 'add' THEN TRUE
    WHEN {value} IS NULL THEN e.role = 'missing'
    WHEN {value} <= e.low THEN FALSE
    WHEN {value} > e.high THEN FALSE
    ELSE e.role = 'range' END
)"""
_HEAVIEST = """\
heaviest AS (
  SELECT id, MIN(leaf) AS leaf
  FROM (SELECT id, leaf, weight, MAX(weight) OVER (PARTITION BY id) AS most
    FROM walk JOIN leaves USING (node)) AS reached
  WHERE weight * ({tie}) >= most GROUP BY id
)"""
_SUM = """\
-- Answers are added one by one: SUM rounds in its own way, which would change ties.
{name}_parts AS MATERIALIZED (
  SELECT {key}, {products},
    ROW_NUMBER() OVER (PARTITION BY {key} ORDER BY {order}) AS turn,
    COUNT(*) OVER (PARTITION BY {key}) AS turns
  FROM {source}
),
{name}_sums AS (
  SELECT * FROM {name}_parts WHERE turn = 1
  UNION ALL
  SELECT {r_key}, {added}, r.turn, r.turns
  FROM {name}_sums t JOIN {name}_parts r ON {same} AND r.turn = t.turn + 1
),
{name} AS (SELECT * FROM {name}_sums WHERE turn = turns)"""


class QueryWalk:
    """Scores the rows of `parsed`, and hands on its `kept` columns."""

    opening = "WITH RECURSIVE"

    def __init__(
        self, model: Model, program: Program, kept: Sequence[str], decision: Decision | None
    ) -> None:
        self.decision = decision
        self.model, self.program, self.is_tree = model, program, program.combination == "tree"
        joined = ["scores", *(["heaviest"] if self.is_tree else []), *(["parsed"] if kept else [])]
        self.source = (
            joined[0] + "".join(f" JOIN {name} USING (id)" for name in joined[1:]) + " ORDER BY scores.id"
        )

    def stages(self) -> Iterator[str]:
        model, program, columns = self.model, self.program, score_columns(self.model)
        edges = [*(edge for step in program.steps for edge in _edges(step)), _TYPES]
        remark = (
            "-- An edge takes a missing value or the range (low, high], or adds a term to a weighted sum.\n"
        )
        fields = "node, attempt, x, factor, role, low, high, next_node, next_attempt, share"
        yield remark + _table("edges", fields, edges)
        numbers = program.leaf_numbers().items()
        leaves = [(node, leaf, *map(literal, program.steps[node].answer)) for node, leaf in numbers]
        sums = [*columns, "voters"] if program.combination == "rules" else columns
        yield _table("leaves", f"node, leaf, {', '.join(sums)}", leaves)
        yield _table("roots", "root, vote", [(root, literal(vote)) for root, vote in program.roots])
        whens = "".join(f"WHEN {at} THEN c.x{at} " for at in model.tested_attributes())
        yield _WALK.format(
            value=f"w.carried + e.factor * CASE e.x WHEN {NO_ATTRIBUTE} THEN 0e0 + NULL {whens}END"
        )
        if self.is_tree:
            yield _HEAVIEST.format(tie=literal(1 + ROUNDING))
        yield _sum("answers", "walk JOIN leaves USING (node)", ["id", "root"], "node", "weight", sums)
        yield from _scores(program, columns)

    def outputs(self) -> list[str]:
        """The prediction, each class's probability and, of a tree, the leaf."""
        probabilities = probability_columns(self.model)
        by_votes = self.program.combination == "rules" and self.model.costs is None
        ranks = [f"COALESCE(v{at}, {p})" for at, p in enumerate(probabilities)] if by_votes else None
        return [choice(self.model, self.decision, ranks), *probabilities, *(["leaf"] if self.is_tree else [])]


def _table(name: str, columns: str, rows: Sequence[tuple[object, ...]]) -> str:
    """SQLite misjudges the size of a long VALUES, and won't index it. It does index a recursive table."""
    values = ",\n".join(f"  ({', '.join(map(str, row))})" for row in rows)
    start = f"{name}({columns}) AS MATERIALIZED (SELECT * FROM (VALUES"
    return f"{start}\n{values}\n) AS listed UNION ALL SELECT * FROM {name} WHERE FALSE)"


def _scores(program: Program, columns: list[str]) -> Iterator[str]:
    """From a row's answers, one for each root, to its probabilities."""
    match program.combination:
        case "tree":
            source, scores = "answers", columns
        case "mean":
            yield _sum("votes", "answers JOIN roots USING (root)", ["id"], "root", "vote", columns)
            *_, votes = accumulate(vote for _, vote in program.roots)
            source, scores = "votes", [f"{p} / ({literal(votes)})" for p in columns]
        case "rules":
            source = f"(SELECT *, NULLIF({' + '.join(columns)}, 0) AS votes FROM answers) AS counted"
            scores = [*_rule_scores(columns, program.default), *(f"{p} / votes" for p in columns)]
            columns = [*columns, *(f"v{at}" for at in range(len(columns)))]  # the shares of the votes
    yield f"scores(id, {', '.join(columns)}) AS MATERIALIZED (SELECT id, {', '.join(scores)} FROM {source})"


def _rule_scores(columns: list[str], default: list[float]) -> list[str]:
    classes, least = len(columns), literal(LEAST_TRUST)
    trust = f"(votes / voters * {classes} - 1) / {max(classes - 1, 1)}"
    trust = f"CASE WHEN {trust} < {least} THEN {least} ELSE {trust} END"
    chances = [f"({trust} * ({p} / votes) + (1 - {trust}) / {classes})" for p in columns]
    return [f"COALESCE({it}, {literal(chance)})" for it, chance in zip(chances, default, strict=True)]


def _sum(name: str, source: str, key: list[str], order: str, factor: str, columns: list[str]) -> str:
    """Defines `name`: for each `key`, the sums of the `columns` times `factor`, added in `order`."""
    return _SUM.format(
        name=name,
        source=source,
        order=order,
        key=", ".join(key),
        r_key=", ".join(f"r.{part}" for part in key),
        same=" AND ".join(f"r.{part} = t.{part}" for part in key),
        products=", ".join(f"{factor} * {p} AS {p}" for p in columns),
        added=", ".join(f"t.{p} + r.{p}" for p in columns),
    )


def _edges(step: Instruction) -> Iterator[tuple[object, ...]]:
    """Each term of each route takes an attempt. The limits at both ends are NULL, so no value is lost."""
    attempt, routes = 0, step.routes or [Route(NO_ATTRIBUTE, [], [], [])]
    for route in routes:
        *terms, (attribute, factor) = route.terms or [(route.attribute, 1.0)]
        for at, weight in terms:
            way = step.node, attempt + 1, "1e0"
            yield step.node, attempt, at, literal(weight), "'add'", "NULL", "NULL", *way
            attempt += 1
        here = step.node, attempt, attribute, literal(factor)
        attempt += 1
        onward = [(step.node, attempt, "1e0")]
        if route is routes[-1]:
            onward = [(node, 0, literal(share)) for node, share in step.shares]
        limits = ["NULL", *map(literal, route.cuts), "NULL"]
        for low, high, node in zip(limits, limits[1:], route.nodes, strict=False):
            ways = onward if node is None else [(node, 0, "1e0")]
            yield from ((*here, "'range'", low, high, *way) for way in ways)
        yield from ((*here, "'missing'", "NULL", "NULL", *way) for way in onward)
