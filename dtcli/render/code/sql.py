"""A model as one SELECT for SQLite, DuckDB and PostgreSQL: a recursive query walks a table of the tree."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from dtcli.data.schema import Attribute
from dtcli.errors import DtreeError
from dtcli.model.base import Model
from dtcli.model.rules import LEAST_TRUST
from dtcli.model.tolerance import COST_TIE
from dtcli.render.code.options import Query
from dtcli.render.code.program import Instruction, Route, program
from dtcli.render.code.sql_reading import reading_lines
from dtcli.render.code.sql_text import double, literal, quoted
from dtcli.render.terminal.if_then import summary

MOST_COLUMNS = 1990  # SQLite allows 2,000 in a table
MOST_CLASSES = 500  # choosing among them nests as deep, and SQLite stops at 1,000

NO_ATTRIBUTE = -1  # always missing

_ZERO = double(0)
_TYPES = -1, 0, -1, _ZERO, "'missing'", _ZERO, _ZERO, 0, 0, _ZERO  # an edge never taken, to type the columns
_WALK = """\
walk(id, root, node, attempt, weight, carried) AS (
  SELECT id, root, root, 0, CAST(1 AS FLOAT8), CAST(0 AS FLOAT8) FROM cells CROSS JOIN roots
  UNION ALL
  SELECT w.id, w.root, e.next_node, e.next_attempt, w.weight * e.share,
    CASE WHEN e.role = 'add' THEN {value} ELSE 0 END
  FROM walk w CROSS JOIN cells c CROSS JOIN edges e
  WHERE c.id = w.id AND e.node = w.node AND e.attempt = w.attempt AND CASE
    WHEN e.role = 'add' THEN TRUE
    WHEN {value} IS NULL THEN e.role = 'missing'
    WHEN {value} <= e.low THEN FALSE
    WHEN {value} > e.high THEN FALSE
    ELSE e.role = 'range' END
),
-- Answers are added one by one: SUM rounds in its own way, which would change ties."""
_SUM = """{name}_parts AS MATERIALIZED (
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
{name} AS (SELECT * FROM {name}_sums WHERE turn = turns),"""


def sql_lines(model: Model, query: Query = Query()) -> Iterator[str]:
    schema, tested = model.schema, model.tested_attributes()
    if len(tested) > MOST_COLUMNS or len(schema.classes) > MOST_CLASSES:
        limits = f"{MOST_COLUMNS:,} tested columns and {MOST_CLASSES} classes"
        raise DtreeError(f"SQL can hold {limits}, and this model has more. Use --format python.")
    columns = [f"p{at}" for at in range(len(schema.classes) or 1)]
    choice, (title, steps, roots, default) = _choice(model, columns), program(model)
    yield f"-- {title} from dtree: a prediction for each row of the table data, in its order."
    yield from summary(model, "--")
    yield "WITH RECURSIVE"
    yield from reading_lines({at: _with_range(schema.attributes[at], at, steps) for at in tested})
    yield "-- An edge takes a missing value or the range (low, high], or adds a term to a weighted sum."
    edges = [edge for step in steps for edge in _edges(step)]
    yield _table(
        "edges", "node, attempt, x, factor, role, low, high, next_node, next_attempt, share", [*edges, _TYPES]
    )
    leaves = [(step.node, *map(literal, step.answer)) for step in steps if step.answer]
    sums = [*columns, "voters"] if default else columns
    yield _table("leaves", f"node, {', '.join(sums)}", leaves)
    yield _table("roots", "root, vote", [(root, literal(vote)) for root, vote in roots])
    whens = "".join(f"WHEN {at} THEN c.x{at} " for at in tested)
    yield _WALK.format(
        value=f"w.carried + e.factor * CASE e.x WHEN {NO_ATTRIBUTE} THEN 0e0 + NULL {whens}END"
    )
    yield _sum("answers", "walk JOIN leaves USING (node)", ["id", "root"], "node", "weight", sums)
    yield from _scores(model, columns, default)
    yield f"SELECT {choice} AS prediction\nFROM scores ORDER BY id;"


def _with_range(attribute: Attribute, at: int, steps: Sequence[Instruction]) -> Attribute:
    """Training records no range for dates, so their thresholds stand in for one."""
    if attribute.kind != "date":
        return attribute
    cuts = [cut for step in steps for route in step.routes if route.attribute == at for cut in route.cuts]
    return replace(attribute, range=(min(cuts), max(cuts))) if cuts else attribute


def _table(name: str, columns: str, rows: Sequence[tuple[object, ...]]) -> str:
    """SQLite misjudges the size of a long VALUES, and won't index it. It does index a recursive table."""
    values = ",\n".join(f"  ({', '.join(map(str, row))})" for row in rows)
    start = f"{name}({columns}) AS MATERIALIZED (SELECT * FROM (VALUES"
    return f"{start}\n{values}\n) AS listed UNION ALL SELECT * FROM {name} WHERE FALSE),"


def _scores(model: Model, columns: list[str], default: list[float]) -> Iterator[str]:
    """From a row's answers to its probabilities or, with costs, to what each answer would cost."""
    source, scores = "answers", columns
    if model.kind == "ensemble":
        yield _sum("votes", "answers JOIN roots USING (root)", ["id"], "root", "vote", columns)
        *_, votes = accumulate(model.votes)
        source, scores = "votes", [f"{p} / ({literal(votes)})" for p in columns]
    elif default:
        source = f"(SELECT *, NULLIF({' + '.join(columns)}, 0) AS votes FROM answers) AS counted"
        scores = _rule_scores(model, columns, default)
    if model.costs is not None:
        answers = (zip(scores, costs, strict=True) for costs in model.costs.T.tolist())
        scores = [" + ".join(f"{p} * ({literal(cost)})" for p, cost in terms) for terms in answers]
    yield f"scores(id, {', '.join(columns)}) AS MATERIALIZED (SELECT id, {', '.join(scores)} FROM {source})"


def _rule_scores(model: Model, columns: list[str], default: list[float]) -> list[str]:
    """The shares of the votes rank the classes as their probabilities do. Only costs need those."""
    scores, classes = [f"{p} / votes" for p in columns], len(columns)
    if model.costs is not None:
        trust, least = f"(votes / voters * {classes} - 1) / {max(classes - 1, 1)}", literal(LEAST_TRUST)
        trust = f"CASE WHEN {trust} < {least} THEN {least} ELSE {trust} END"
        scores = [f"{trust} * ({share}) + (1 - {trust}) / {classes}" for share in scores]
    return [f"COALESCE({score}, {literal(chance)})" for score, chance in zip(scores, default, strict=True)]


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


def _choice(model: Model, columns: list[str]) -> str:
    if model.schema.regression:
        return columns[0]
    cases = ["CASE"]
    for at, (column, label) in enumerate(zip(columns, model.schema.classes, strict=True)):
        if model.costs is None:
            wins = [f"{column} >= {other}" for other in columns[at + 1 :]]
        else:
            wins = [f"{column} <= {other} * ({literal(COST_TIE)})" for other in columns if other != column]
        cases.append(f"WHEN {' AND '.join(wins) or 'TRUE'} THEN {quoted(label)}")
    return "\n  ".join(cases) + "\nEND"
