"""A model as one SELECT for SQLite and DuckDB: the tree is a table, which a recursive query walks."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate

from dtcli.data.schema import Attribute
from dtcli.data.spelling import GAP_WORDS, PLAIN_GAPS
from dtcli.errors import DtreeError
from dtcli.model.ensemble import Ensemble
from dtcli.model.predictor import Predictor
from dtcli.model.rules import RuleSet
from dtcli.render.if_then import summary
from dtcli.render.program import DATE_FIELDS, Route, Step, gap_numbers, program, spellings
from dtcli.render.text import printable

MOST_COLUMNS = 1990  # SQLite allows 2,000 in a table
MOST_CLASSES = 500  # choosing among them nests as deep, and SQLite stops at 1,000

NO_ATTRIBUTE = -1  # always missing

_TYPES = -1, 0, -1, "0e0", "'gap'", "0e0", "0e0", 0, 0, "0e0"  # an edge never taken, to type the columns
_WALK = """\
walk(id, root, node, attempt, weight, carried) AS (
  SELECT id, root, root, 0, CAST(1 AS DOUBLE), CAST(0 AS DOUBLE) FROM cells CROSS JOIN roots
  UNION ALL
  SELECT w.id, w.root, e.next_node, e.next_attempt, w.weight * e.share,
    CASE WHEN e.role = 'add' THEN {value} ELSE 0 END
  FROM walk w CROSS JOIN cells c CROSS JOIN edges e
  WHERE c.id = w.id AND e.node = w.node AND e.attempt = w.attempt AND CASE
    WHEN e.role = 'add' THEN TRUE
    WHEN {value} IS NULL THEN e.role = 'gap'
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


def sql_lines(model: Predictor) -> Iterator[str]:
    schema, tested = model.schema, model.tested_attributes()
    if len(tested) > MOST_COLUMNS or len(schema.classes) > MOST_CLASSES:
        limits = f"{MOST_COLUMNS:,} tested columns and {MOST_CLASSES} classes"
        raise DtreeError(f"SQL can hold {limits}, and this model has more. Use --format python.")
    cells = [f"{_cell(schema.attributes[at])} AS x{at}" for at in tested]
    columns = [f"p{at}" for at in range(len(schema.classes) or 1)]
    choice, (title, steps, roots) = _choice(model, columns), program(model)
    yield f"-- {title} from dtree: a prediction for each row of the table data, in its order."
    yield from summary(model, "--")
    yield "WITH RECURSIVE cells AS MATERIALIZED ("
    yield ",\n    ".join(["  SELECT ROW_NUMBER() OVER () AS id", *cells]) + "\n  FROM data\n),"
    yield "-- An edge takes a gap or the range above low and up to high, or adds a term to a weighted sum."
    edges = [edge for step in steps for edge in _edges(step)]
    yield _table(
        "edges", "node, attempt, x, factor, role, low, high, next_node, next_attempt, share", [*edges, _TYPES]
    )
    leaves = [(step.node, *map(_number, step.answer)) for step in steps if step.answer]
    yield _table("leaves", f"node, {', '.join(columns)}", leaves)
    yield _table("roots", "root, vote", [(root, _number(vote)) for root, vote in roots])
    whens = "".join(f"WHEN {at} THEN c.x{at} " for at in tested)
    yield _WALK.format(
        value=f"w.carried + e.factor * CASE e.x WHEN {NO_ATTRIBUTE} THEN 0e0 + NULL {whens}END"
    )
    yield from _scores(model, columns)
    yield f"SELECT {choice} AS prediction\nFROM scores ORDER BY id;"


def _table(name: str, columns: str, rows: Sequence[tuple[object, ...]]) -> str:
    """SQLite misjudges the size of a long VALUES, and won't index it. It does index a recursive table."""
    values = ",\n".join(f"  ({', '.join(map(str, row))})" for row in rows)
    start = f"{name}({columns}) AS MATERIALIZED (SELECT * FROM (VALUES"
    return f"{start}\n{values}\n) AS listed UNION ALL SELECT * FROM {name} WHERE FALSE),"


def _scores(model: Predictor, columns: list[str]) -> Iterator[str]:
    """From a row's leaves to its probabilities or, with costs, to what each answer would cost."""
    yield _sum("answers", "walk JOIN leaves USING (node)", ["id", "root"], "node", "weight", columns)
    source, scores = "answers", columns
    if isinstance(model, Ensemble):
        yield _sum("votes", "answers JOIN roots USING (root)", ["id"], "root", "vote", columns)
        *_, votes = accumulate(model.votes)
        source, scores = "votes", [f"{p} / ({_number(votes)})" for p in columns]
    elif isinstance(model, RuleSet):
        source = f"(SELECT *, NULLIF({' + '.join(columns)}, 0) AS votes FROM answers) AS counted"
        scores = [f"COALESCE({p} / votes, {at == model.default:d})" for at, p in enumerate(columns)]
    if model.costs is not None:
        bills = (zip(scores, costs, strict=True) for costs in model.costs.T.tolist())
        scores = [" + ".join(f"{p} * ({_number(cost)})" for p, cost in bill) for bill in bills]
    yield f"scores(id, {', '.join(columns)}) AS MATERIALIZED (SELECT id, {', '.join(scores)} FROM {source})"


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


def _edges(step: Step) -> Iterator[tuple[object, ...]]:
    """Each term of each route takes an attempt. The limits at both ends are NULL, so no value is lost."""
    attempt, routes = 0, step.routes or [Route(NO_ATTRIBUTE, [], [], [])]
    for route in routes:
        *terms, (attribute, factor) = route.terms or [(route.attribute, 1.0)]
        for at, weight in terms:
            way = step.node, attempt + 1, "1e0"
            yield step.node, attempt, at, _number(weight), "'add'", "NULL", "NULL", *way
            attempt += 1
        here = step.node, attempt, attribute, _number(factor)
        attempt += 1
        onward = [(step.node, attempt, "1e0")]
        if route is routes[-1]:
            onward = [(node, 0, _number(share)) for node, share in step.shares]
        limits = ["NULL", *map(_number, route.cuts), "NULL"]
        for low, high, node in zip(limits, limits[1:], route.nodes, strict=False):
            ways = onward if node is None else [(node, 0, "1e0")]
            yield from ((*here, "'range'", low, high, *way) for way in ways)
        yield from ((*here, "'gap'", "NULL", "NULL", *way) for way in onward)


def _choice(model: Predictor, columns: list[str]) -> str:
    if model.schema.regression:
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
    for number in gap_numbers(attribute):
        value = f"NULLIF({value}, {_number(number)})"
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


@lru_cache(4096)
def _number(number: float) -> str:
    """As arithmetic on whole numbers, which is exact. SQLite can misread a decimal's last digit."""
    top, bottom = Decimal(repr(number)).as_integer_ratio()
    if max(abs(top), bottom) < 2**53:
        return f"{top}e0" if bottom == 1 else f"{top}e0 / {bottom}"
    top, bottom = float(number).as_integer_ratio()
    spare = max(top.bit_length() - 53, 0)
    sign, power = ("*", spare) if spare else ("/", bottom.bit_length() - 1)
    return f"{top >> spare}e0" + "".join(f" {sign} {2 ** min(left, 62)}" for left in range(power, 0, -62))
