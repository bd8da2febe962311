"""A model as one SELECT for SQLite and DuckDB: the tree is a table, which a recursive query walks."""

from collections.abc import Iterator
from decimal import Decimal

from dtcli.data.schema import Attribute
from dtcli.data.spelling import GAP_WORDS, PLAIN_GAPS
from dtcli.errors import DtreeError
from dtcli.model.model import Model
from dtcli.render.if_then import summary
from dtcli.render.program import DATE_FIELDS, Step, spellings, steps
from dtcli.render.text import printable

MOST_COLUMNS = 1990  # SQLite allows 2,000 in a table
MOST_CLASSES = 500  # choosing among them nests as deep, and SQLite stops at 1,000

_QUERY = """),
walk(id, node, attempt, weight) AS (
  SELECT id, 0, 0, CAST(1 AS DOUBLE) FROM cells
  UNION ALL
  SELECT w.id, e.next_node, e.next_attempt, w.weight * e.share
  FROM walk w CROSS JOIN cells c CROSS JOIN edges e
  WHERE c.id = w.id AND e.node = w.node AND e.attempt = w.attempt AND COALESCE(
    {cell}
    BETWEEN e.low AND e.high AND {cell} <> e.low, e.low IS NULL AND {cell} IS NULL)
),
reached AS MATERIALIZED (
  SELECT id, weight, leaves.*, ROW_NUMBER() OVER (PARTITION BY id ORDER BY leaves.node) AS turn,
    COUNT(*) OVER (PARTITION BY id) AS turns
  FROM walk JOIN leaves ON leaves.node = walk.node
),
-- Leaves are added one by one: SUM rounds in its own way, which would change ties.
totals(id, turn, turns, {columns}) AS (
  SELECT id, turn, turns, {first} FROM reached WHERE turn = 1
  UNION ALL
  SELECT r.id, r.turn, r.turns, {added}
  FROM totals t JOIN reached r ON r.id = t.id AND r.turn = t.turn + 1
)
SELECT {choice} AS prediction
FROM (SELECT id, {scores} FROM totals WHERE turn = turns) AS scores ORDER BY id;"""


def sql_lines(model: Model) -> Iterator[str]:
    schema, tested = model.schema, model.tested_attributes()
    if len(tested) > MOST_COLUMNS or len(schema.classes) > MOST_CLASSES:
        limits = f"{MOST_COLUMNS:,} tested columns and {MOST_CLASSES} classes"
        raise DtreeError(f"SQL can hold {limits}, and this model has more. Use --format python.")
    cells = [f"{_cell(schema.attributes[at])} AS x{at}" for at in tested]
    columns = [f"p{at}" for at in range(model.answers.shape[1])]
    choice, all_steps = _choice(model, columns), list(steps(model))
    yield "-- A decision tree from dtree: a prediction for each row of the table data, in its order."
    yield from summary(model, "--")
    yield "WITH RECURSIVE cells AS MATERIALIZED ("
    yield ",\n    ".join(["  SELECT ROW_NUMBER() OVER () AS id", *cells]) + "\n  FROM data\n),"
    yield "-- An edge takes the values above low and up to high; one with no limits takes missing values."
    yield "edges(node, attempt, x, low, high, next_node, next_attempt, share) AS MATERIALIZED (VALUES"
    yield from (f"  ({', '.join(map(str, edge))})," for step in all_steps for edge in _edges(step))
    yield "  (-1, 0, -1, 0e0, 0e0, 0, 0, 0e0)  -- never taken: it gives the columns their types"
    yield f"),\nleaves(node, {', '.join(columns)}) AS MATERIALIZED (VALUES"
    yield ",\n".join(f"  ({s.node}, {', '.join(map(_number, s.answer))})" for s in all_steps if s.answer)
    scores = columns
    if model.costs is not None:
        bills = (zip(columns, costs, strict=True) for costs in model.costs.T.tolist())
        sums = (" + ".join(f"{p} * ({_number(cost)})" for p, cost in bill) for bill in bills)
        scores = [f"{bill} AS {p}" for bill, p in zip(sums, columns, strict=True)]
    yield _QUERY.format(
        cell="CASE e.x WHEN -1 THEN NULL " + "".join(f"WHEN {at} THEN c.x{at} " for at in tested) + "END",
        columns=", ".join(columns),
        first=", ".join(f"weight * {p}" for p in columns),
        added=", ".join(f"t.{p} + r.weight * r.{p}" for p in columns),
        choice=choice,
        scores=", ".join(scores),
    )


def _edges(step: Step) -> Iterator[tuple[object, ...]]:
    for attempt, route in enumerate(step.routes):
        here = step.node, attempt, route.attribute
        last = attempt + 1 == len(step.routes)
        onward = [(node, 0, _number(share)) for node, share in step.shares] if last else []
        onward = onward or [(step.node, attempt + 1, "1e0")]
        limits = ["-1e308 * 1.79", *map(_number, route.cuts), "1e308 * 1.79"]
        for low, high, node in zip(limits, limits[1:], route.nodes, strict=False):
            yield from ((*here, low, high, *to) for to in (onward if node is None else [(node, 0, "1e0")]))
        yield from ((*here, "NULL", "NULL", *to) for to in onward)


def _choice(model: Model, columns: list[str]) -> str:
    if model.tree.regression:
        return columns[0]
    cases = ["CASE"]
    for at, (column, label) in enumerate(zip(columns, model.schema.classes, strict=True)):
        if model.costs is None:
            wins = [f"{column} >= {other}" for other in columns[at + 1 :]]
        else:
            wins = [f"{column} <= {other} * (1 + 1e-9)" for other in columns if other != column]
        cases.append(f"WHEN {' AND '.join(wins) or 'TRUE'} THEN {_quoted(label)}")
    return "\n  ".join(cases) + "\nEND"


def _cell(attribute: Attribute) -> str:
    column = "data." + _quoted(attribute.name, '"')
    text = f"TRIM(CAST({column} AS TEXT))"
    if attribute.kind == "nominal":
        exact, keyed = spellings(attribute)
        truths = {"true": "1", "false": "0"}
        others = {f"{key}.0": code for key, code in keyed.items() if key.removeprefix("-").isdecimal()}
        if keyed.keys() <= truths.keys():  # SQLite keeps them as numbers
            others = {truths[key]: code for key, code in keyed.items()}
        folded = {key: code for key, code in keyed.items() if attribute.ignore_case or key in truths}
        lookups = [(f"CAST({column} AS TEXT)", exact), (text, others | keyed | exact)]
        whens = (
            f"\n      WHEN {_equals(subject, label)} THEN {'NULL' if code is None else code}"
            for subject, codes in [*lookups[all(k == k.strip() for k in exact) :], (f"LOWER({text})", folded)]
            for label, code in codes.items()
        )
        return f"CASE{''.join(whens)} END"
    words = {*PLAIN_GAPS, *GAP_WORDS, *map(str.lower, attribute.gaps)}
    gaps = ", ".join(_quoted(word) for word in sorted(words) if word.isascii() or word in attribute.gaps)
    value = f"CAST({column} AS DOUBLE)"
    if attribute.kind == "date":
        fields = [(start, stop - start, worth) for start, stop, worth in DATE_FIELDS] + [(17, 6, 1)]
        parts = (
            f"CAST('0' || RTRIM(SUBSTR({text}, {a + 1}, {n}), 'Z') AS DOUBLE) * {w}" for a, n, w in fields
        )
        value = f"ROUND(1000 * ({' + '.join(parts)}))"
    return f"CASE WHEN LOWER({text}) NOT IN ({gaps})\n      THEN {value} END"


def _equals(subject: str, label: str) -> str:
    if printable(label) == label:
        return f"{subject} = {_quoted(label)}"
    return f"HEX({subject}) = '{label.encode().hex().upper()}'"


def _quoted(text: str, mark: str = "'") -> str:
    plain = text.replace("\n", "").replace("\t", "")
    if printable(plain) != plain:
        raise DtreeError(f"SQL can't spell the control character in {text!r}. Use --format python.")
    return mark + text.replace(mark, mark * 2) + mark


def _number(number: float) -> str:
    """As arithmetic on whole numbers, which is exact. SQLite can misread a decimal's last digit."""
    top, bottom = Decimal(repr(number)).as_integer_ratio()
    if max(abs(top), bottom) < 2**53:
        return f"{top}e0" if bottom == 1 else f"{top}e0 / {bottom}"
    top, bottom = float(number).as_integer_ratio()
    spare = max(top.bit_length() - 53, 0)
    sign, power = ("*", spare) if spare else ("/", bottom.bit_length() - 1)
    return f"{top >> spare}e0" + "".join(f" {sign} {2 ** min(left, 62)}" for left in range(power, 0, -62))
