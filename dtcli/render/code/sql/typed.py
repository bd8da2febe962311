"""SQL that reads a column in one line, as a database usually holds it.

A number or an ISO date may also be text. A cell that `predict` might read in another way stops the query.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from dtcli.data.schema import Attribute
from dtcli.errors import SettingsError
from dtcli.io.values.spelling import FULL_WIDTH
from dtcli.render.code import reading
from dtcli.render.code.program import Program
from dtcli.render.code.reading import MISSING, LabelSpellings
from dtcli.render.code.sql.text import (
    IS_DUCKDB,
    UNLIMITED,
    among,
    apart,
    by_engine,
    identifier,
    is_writable,
    listed,
    number,
    quoted,
    replaced,
)

USUAL_MISSING = "", "?", "NA"
TRIMMED = " \t.'\u200b\ufeff"  # predict may take these off a label's ends
SPACES = " \t\xa0\u3000"
_REMARKS = """\
  -- This reads the columns, with NULL for a missing or unseen value. For text such as $1,200, export with
  -- --parse-text. Keep the comments: SQLite runs what is in a nested one, and the others what follows it."""
# An index must not stand in for the table, nor a scan be shared among PostgreSQL's workers: either would
# change the order of the rows.
_IN_ORDER = by_engine(
    f"NOT INDEXED {UNLIMITED}", f"WHERE {IS_DUCKDB} OR (PG_TYPEOF(t_), RANDOM()) IS NOT NULL"
)


def can_read(attributes: Iterable[Attribute], table: str) -> bool:
    """False if training met spellings that only parsing can read, or a name would end a comment."""
    for it in attributes:
        if it.kind == "time" or it.decimal_comma or it.percent or it.date_order:
            return False
        if it.kind == "nominal":
            known = reading.labels(it)
            codes = [*known.keys.values(), *known.typed.values(), *known.truths.values()]
            if MISSING in codes or not all(map(is_writable, known.exact)):
                return False
        if re.search(r"/\*|\*/|\n", " ".join([table, it.name, *it.missing_words])):
            return False
    return True


def cells(
    whole: Program,
    tested: Mapping[int, Attribute],
    names: Mapping[int, str],
    table: str,
    kept: Mapping[str, str],
) -> str:
    """A subquery, with the `kept` columns and the tested ones by their `names`.

    A column that only surrogates test is read only in the rows that may need it, which saves much time.
    """
    firsts = [step.routes[0] for step in whole.steps if step.routes]
    needed = {at for route in firsts for at, _ in route.terms or [(route.attribute, 1)]}
    needed |= {at for at, attribute in tested.items() if names[at] != identifier(attribute.name)}
    later = [at for at in tested if at not in needed]
    as_they_are = [
        *(f"t_.{name} AS {alias}" for alias, name in kept.items()),
        *(f"t_.{names[at]}" for at in later),
    ]
    lines = [_column(tested[at], names[at], table) for at in sorted(needed)]
    listing = "\n  , ".join([*lines, ", ".join([*as_they_are, "RANDOM() AS r1"])])
    read = f"(SELECT\n{_REMARKS}\n    {listing}\n  FROM {table} AS t_ {_IN_ORDER}\n)"
    if not later:
        return f"{read} AS cells"
    signs = [f"{names[at]} IS NULL" for at in sorted(needed)]
    for route in firsts:
        if route.terms:
            signs.append("TRUE")  # infinities may cancel
        elif unanswered := [
            it for it, to in route.by_label(tested[route.attribute].values).items() if to is None
        ]:
            signs.append(among(names[route.attribute], unanswered))
    lines = [_column(tested[at], names[at], table, "unplaced") for at in later]
    listing = "\n  , ".join([", ".join([*kept, *(names[at] for at in sorted(needed))]), *lines])
    marked = f"(SELECT *, {' OR '.join(dict.fromkeys(signs))} AS unplaced FROM {read} AS firsts) AS t_"
    return f"(SELECT {listing}\n  , {apart(2, marked)}\n) AS cells"


def trusted_cells(
    tested: Mapping[int, Attribute], names: Mapping[int, str], table: str, kept: Mapping[str, str]
) -> str:
    """Like `cells`, for columns that hold numbers as numbers, and labels as training spelled them."""
    columns = [f"t_.{name} AS {alias}" for alias, name in kept.items()]
    for at, attribute in tested.items():
        column = "t_." + identifier(attribute.name)
        if attribute.kind == "nominal":
            known = listed(attribute.values or [""])
            columns.append(f"CASE WHEN {column} IN ({known}) THEN {column} END AS {names[at]}")
        elif attribute.kind == "numeric":
            for mark in map(number, reading.missing_numbers(attribute)):
                column = f"NULLIF({column}, {mark})"
            columns.append(f"{column} AS {names[at]}")
        elif attribute.kind == "date" and can_read([attribute], table):
            columns.append(_column(attribute, names[at], table) + "\n  ")
        else:
            raise SettingsError(f"--trust-types can't be used, since {attribute.name!r} must be parsed.")
    listing = ",\n  ".join(columns or ["1"])
    remark = "-- A label that training never saw is missing."
    return f"(SELECT  {remark}\n  {listing}\n  FROM {table} AS t_\n) AS cells"


def _column(attribute: Attribute, name: str, table: str, only_if: str = "") -> str:
    column, start, end = "t_." + identifier(attribute.name), "", f" AS {name}"
    if attribute.kind == "nominal":
        start, *halves = _label(attribute, column, table)
    else:
        halves = [*(_number if attribute.kind == "numeric" else _date)(attribute, column)]
    if only_if:
        start, end = f"CASE WHEN {only_if} THEN {start}", f" END{end}"
    return start + by_engine(*(half + end for half in halves))


def _is_known(attribute: Attribute, text: str) -> str:
    words = dict.fromkeys([*USUAL_MISSING, *filter(is_writable, attribute.missing_words)])
    return f"NOT {among(f'TRIM({text})', [*words])}"


def _complaint(attribute: Attribute, text: str) -> str:
    return f"'Cannot read ' || {text} || {quoted(f' in {attribute.name}: export with --parse-text')}"


def _number(attribute: Attribute, x: str) -> tuple[str, str]:
    """In SQLite, and in the others. There a four-byte float goes by its text, or its 0.1 would exceed 0.1."""
    stop = f"JSON_EXTRACT(0, {_complaint(attribute, x)})"
    is_number = f"{x} = CAST({x} AS NUMERIC)"  # text is equal only if all of it is a number
    sqlite = f"CASE WHEN {is_number} THEN {x} + 0.0 WHEN {_is_known(attribute, x)} THEN {stop} END"
    others = (
        f"NULLIF(CASE WHEN PG_TYPEOF({x})::TEXT ~ 'double|integer|.*int|decimal.*' THEN {x}::FLOAT8 "
        f"WHEN {_is_known(attribute, x + '::TEXT')} THEN {x}::TEXT::FLOAT8 END, 'NaN')"
    )
    for mark in map(number, reading.missing_numbers(attribute)):
        sqlite, others = f"NULLIF({sqlite}, {mark})", f"NULLIF({others}, {mark})"
    return sqlite, others


def _date(attribute: Attribute, x: str) -> tuple[str, str]:
    """Milliseconds since 1970 in UTC."""
    text = f"{x}::TEXT"
    sqlite = (
        f"CASE WHEN {x} LIKE '____-__-__%' AND JULIANDAY({x}) "
        f"THEN ROUND((JULIANDAY({x}) - 2440587.5) * 864e5) "
        f"WHEN {_is_known(attribute, x)} THEN JSON_EXTRACT(0, {_complaint(attribute, x)}) END"
    )
    day = "^[0-9]{4}-[0-9]{2}-[0-9]{2}"
    readings = {
        f"PG_TYPEOF({x})::TEXT IN ('date', 'timestamp')": f"{x}::TIMESTAMP",
        f"{text} ~ '{day}[ T0-9:.]*$'": f"{text}::TIMESTAMP",
        f"{text} ~ '{day}[ T][0-9:.]+(Z|[-+][0-9:]+)$'": f"{text}::TIMESTAMPTZ",
    }
    whens = " ".join(f"WHEN {test} THEN EXTRACT(EPOCH FROM {moment})" for test, moment in readings.items())
    whens += f" WHEN {_is_known(attribute, text)} THEN ({_complaint(attribute, text)})::INT"
    return sqlite, f"FLOOR(1000 * CASE {whens} END + 0.0005)::FLOAT8"


def _label(attribute: Attribute, column: str, table: str) -> tuple[str, str, str]:
    """The label as training spelled it. The line's start, and its end in SQLite and in the others."""
    known, text, values = reading.labels(attribute), f"CAST({column} AS TEXT)", attribute.values

    def whens(codes: Mapping[str, int]) -> str:
        results = {it: "NULL" if at == MISSING else quoted(values[at]) for it, at in codes.items()}
        return "".join(f"WHEN {quoted(it)} THEN {result} " for it, result in results.items())

    start, end = "CASE ", " END"
    if known.truths and not known.truths.keys() <= set(values):
        is_boolean = f"CAST(CASE WHEN FALSE THEN {column} ELSE '1' END AS TEXT) = 'true'"
        start += f"WHEN {is_boolean} THEN CASE {text} {whens(known.truths)}END "
    start += f"WHEN {among(text, values)} THEN {text} ELSE "
    folds = attribute.ignore_case or known.keys.keys() <= {"true", "false"}
    spellings = {it: at for it, at in known.exact.items() if it not in values and it[:1] != "'"}
    keys = {key: at for key, at in _keys(known).items() if is_writable(key)}
    for subject, codes in (f"TRIM({text})", spellings), (f"{'LOWER' if folds else ''}(TRIM({text}))", keys):
        if codes:
            start, end = f"{start}CASE {subject} {whens(codes)}ELSE ", f"{end} END"
    start += f"CASE WHEN {' OR '.join(_doubts(attribute, known, text))} THEN "
    in_sqlite = f"JSON_EXTRACT(0, {_complaint(attribute, column)})"
    if lost := reading.lost_by_pandas(attribute):
        has_none = f"NOT EXISTS (SELECT 1 FROM {table} AS t_ WHERE {text} IN ({listed([*lost, ''])}))"
        remedy = f"pandas drops {lost[0]}, so load with keep_default_na=False, or write ? for missing"
        stop = f"JSON_EXTRACT(0, {quoted(f'Cannot read NULL in {attribute.name}: {remedy}')})"
        in_sqlite += f" WHEN {column} IS NULL AND {has_none} THEN {stop}"
    return start, f"{in_sqlite} END{end}", f"({_complaint(attribute, column)})::INT::TEXT END{end}"


def _keys(known: LabelSpellings) -> dict[str, int]:
    """With what a typed column makes of a label: 7 or 7.0 for 007, and in SQLite 1 for true."""
    keys = known.typed | known.keys
    if known.keys.keys() <= {"true", "false"}:
        keys |= {str(int(key == "true")): at for key, at in known.keys.items()}
    return {f"{key}.0": at for key, at in keys.items() if key.lstrip("-").isdecimal()} | keys


def _doubts(attribute: Attribute, known: LabelSpellings, text: str) -> Iterator[str]:
    """Signs that a cell is a label in another spelling, rather than one that training never saw."""
    spaces = SPACES if attribute.ignore_case else "\xa0"
    spellings = [*known.keys, *known.exact]
    if not attribute.ignore_case:
        outline = f"TRIM({replaced(text, dict.fromkeys(spaces, ' '))}, {_characters(TRIMMED)})"
        outlines = {it.replace(spaces, " ").strip(TRIMMED) for it in spellings}
    else:
        outline = f"LOWER(TRIM({replaced(text, dict.fromkeys(spaces, ''))}, {_characters(TRIMMED)}))"
        outlines = {re.sub(f"[{spaces}]", "", it).strip(TRIMMED) for it in spellings}
        outlines = {form for it in outlines for form in (it.lower(), it.encode().lower().decode())}
        letters = set("".join(known.keys))
        letters |= set("".join(known.keys).upper())
        if wide := {chr(code) for code, narrow in FULL_WIDTH.items() if chr(narrow) in letters}:
            any_width, own = _characters(letters | wide), _characters(letters)
            yield f"TRIM({text}, {any_width}) = '' AND TRIM({text}, {own}) <> ''"
    if known.numerals:
        yield f"{text} LIKE '%.00%' OR {text} LIKE '%,0%'"
        outline, outlines = f"LTRIM(REPLACE({outline}, '.0', ''), '0')", {it.lstrip("0") for it in outlines}
        outlines = {it.replace(".0", "") for it in outlines}
    listing = quoted(f"|{'|'.join(sorted(filter(is_writable, outlines)))}|")
    yield f"TRIM({text}) NOT IN ('', '?') AND {listing} LIKE '%|' || REPLACE({outline}, '\\', '_') || '|%'"


def _characters(characters: Iterable[str]) -> str:
    return "'" + "".join(sorted(set(characters))).replace("'", "''") + "'"
