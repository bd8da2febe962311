"""The whole query: which way it takes, and the columns that it gives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dtcli.data.schema import Attribute
from dtcli.errors import DtreeError, SettingsError
from dtcli.io.write.columns import unused_name
from dtcli.messages import quoted as in_quotes
from dtcli.model.base import Model
from dtcli.options.lists import names_in
from dtcli.ranking.decider import Decider
from dtcli.render.code.options import USUAL_QUERY, Query
from dtcli.render.code.program import program_of
from dtcli.render.code.sql import parsing, typed
from dtcli.render.code.sql.cases import PlainTree, is_plain
from dtcli.render.code.sql.conditions import SqlConditions
from dtcli.render.code.sql.layout import materialized, packed
from dtcli.render.code.sql.sums import SumOfTrees
from dtcli.render.code.sql.text import identifier
from dtcli.render.code.sql.walk import QueryWalk

MOST_COLUMNS = 1990  # SQLite allows 2,000 in a table
MOST_CLASSES = 500  # choosing among them nests as deep, and SQLite stops at 1,000
MOST_INLINE = 24  # leaves times classes. Past it, working a step out anew at each mention takes too long.
OWN_TABLES = (
    r"source|texts|text\d+|cells|parsed|placed|branches|shared|edges|leaves|roots|walk|heaviest|scores"
    r"|(answers|votes)(_parts|_sums)?|sums\d+|powers\d"
)
OWN_COLUMNS = r"id|leaf|most|ordinary|[bkpswx]\d+"
LONGEST_NAME = 63  # in bytes: PostgreSQL cuts the rest
NAME_PART = r'"(?:[^"]|"")+"|[^."]+'


def sql_lines(model: Model, query: Query = USUAL_QUERY) -> Iterator[str]:
    schema, program = model.schema, program_of(model)
    tested = {at: _with_range(schema.attributes[at], program.cuts(at)) for at in model.tested_attributes()}
    known = [attribute.name for attribute in schema.attributes]
    keep = [*dict.fromkeys(name for text in query.keep for name in names_in(text, known))]
    width = len(tested) + len(keep) + len(program.first_scores)
    if width > MOST_COLUMNS or len(schema.classes) > MOST_CLASSES:
        limits = f"{MOST_COLUMNS:,} tested columns and {MOST_CLASSES} classes"
        raise DtreeError(f"SQL can hold {limits}, and this model has more. Use --format python.")
    table, decision = _table_name(query.table), Decider(model, threshold=query.threshold).decision
    kept = {f"k{at}": identifier(name) for at, name in enumerate(keep)}
    remarks = [f"-- {program.title} from dtree, for SQLite, DuckDB and PostgreSQL."]
    scoring: PlainTree | SumOfTrees | QueryWalk
    if program.combination == "sum" or is_plain(program):
        names = _aliases(tested)
        is_parsed = query.parse_text or not typed.can_read(tested, program)
        if is_parsed:
            stages = [*parsing.named_cells(tested, names, table, kept)]
        else:
            stages = [*typed.named_cells(program, tested, names, table, kept)]
            remarks.append(typed.REMARK)
        conditions = SqlConditions(schema, names, has_iso_dates=not is_parsed)
        plain = SumOfTrees if program.combination == "sum" else PlainTree
        scoring = plain(model, program, conditions, [*kept], decision)
    else:
        stages = [*parsing.parsed_cells(tested, table, kept)]
        scoring = QueryWalk(model, program, [*kept], decision)
    headings = ["prediction", *(f"p_{label}" for label in schema.classes), "leaf"]
    columns = [f"{alias} AS {name}" for alias, name in kept.items()]
    for expression, heading in zip(scoring.outputs(), headings, strict=False):
        name = unused_name(heading, keep)
        columns.append(expression if expression == name else f"{expression} AS {identifier(name)}")
    stages += scoring.stages()
    if not isinstance(scoring, QueryWalk) and model.leaves * max(len(schema.classes), 2) > MOST_INLINE:
        stages = [*map(materialized, stages)]
    yield from remarks
    yield f"{scoring.opening} " + ",\n".join(stages)
    yield f"SELECT {packed(columns).lstrip()}"
    yield f"FROM {scoring.source};"


def _table_name(text: str) -> str:
    """A dot parts a schema from its table, unless it is within double quotes."""
    if not re.fullmatch(rf"({NAME_PART})(\.({NAME_PART})){{0,2}}", text):
        raise SettingsError(f"--table takes a name such as loans or bank.loans, not {in_quotes(text)}.")
    parts = [it[1:-1].replace('""', '"') if it[0] == '"' else it for it in re.findall(NAME_PART, text)]
    if len(parts) == 1 and re.fullmatch(OWN_TABLES, name := parts[0], re.IGNORECASE):
        raise SettingsError(
            f"The query has a step of its own called {name}. Give --table with its schema: main.{name} or, "
            f"in PostgreSQL, public.{name}."
        )
    return ".".join(map(identifier, parts))


def _aliases(tested: dict[int, Attribute]) -> dict[int, str]:
    """A column keeps its name inside the query, unless a database could take that for another."""
    names, taken = {}, set()
    for at, attribute in tested.items():
        key = attribute.name.lower()
        clashes = key in taken or re.fullmatch(OWN_COLUMNS, key) or len(key.encode()) > LONGEST_NAME
        names[at] = f"x{at}" if clashes else identifier(attribute.name)
        taken.add(key)
    return names


def _with_range(attribute: Attribute, cuts: Sequence[float]) -> Attribute:
    """Training records no range for dates, so their thresholds stand in for one."""
    if attribute.kind == "date" and cuts:
        return replace(attribute, range=(min(cuts), max(cuts)))
    return attribute
