"""SQL that reads a table as `predict` reads a file, whatever types the engine gave its columns.

A column passes through stages: it becomes text, is brought to one spelling, and ends as a number or as the
position of a label. Only what SQLite, DuckDB and PostgreSQL share is used, so there are no regular
expressions, no date functions and no division of whole numbers.
"""

from collections.abc import Iterator, Mapping

from dtcli.data.schema import Attribute
from dtcli.io.values.numbers import CURRENCIES, POWERS
from dtcli.render.code import reading
from dtcli.render.code.sql.dates import date_stages, time_stages
from dtcli.render.code.sql.forms import date_form_stages, time_form_stages
from dtcli.render.code.sql.labels import label_stages
from dtcli.render.code.sql.text import (
    DIGITS,
    IS_SQLITE,
    before,
    by_engine,
    case,
    double,
    identifier,
    is_one_of,
    is_text,
    label,
    listed,
    literal,
    quoted,
    refused,
    replaced,
    shape,
    tidied,
)

# Taking every column keeps an index from standing in for the table, and RANDOM keeps a scan from being shared
# among PostgreSQL's workers. Either would change the order of the rows.
_SOURCE = """\
source AS MATERIALIZED (  -- A cell that can't be read stops the query.
  SELECT ROW_NUMBER() OVER () AS dtree_row, {blanks} AS dtree_blanks, *
  FROM {table} WHERE RANDOM() IS NOT NULL
)"""
# Keeps the stages apart in older SQLite, which merges them despite MATERIALIZED and runs out of memory.
_APART = f"LIMIT {10**18} OFFSET 0"
_BLANKS = [code for code in range(0x3001) if chr(code).isspace()]
_FORM_STAGES = {"date": date_form_stages, "time": time_form_stages}
_GROUPS = [",00" * pairs + ",000" * triples for pairs in range(5) for triples in range(1, 2 if pairs else 7)]


def named_cells(
    attributes: Mapping[int, Attribute], names: Mapping[int, str], table: str, kept: Mapping[str, str]
) -> Iterator[str]:
    """Defines `cells`, in the table's order: the `kept` columns, and the tested ones by their `names`."""
    yield from parsed_cells(attributes, table, kept)
    columns = [*kept]
    for at, attribute in attributes.items():
        whens = " ".join(
            f"WHEN {code} THEN {quoted(label(text))}" for code, text in enumerate(attribute.values)
        )
        columns.append(f"CASE x{at} {whens} END AS {names[at]}" if whens else f"x{at} AS {names[at]}")
    listing = ",\n  ".join(["id", *columns])
    yield f"cells AS (SELECT {listing}\n  FROM parsed ORDER BY id {_APART}\n)"


def parsed_cells(attributes: Mapping[int, Attribute], table: str, kept: Mapping[str, str]) -> Iterator[str]:
    """Defines `parsed`: an `id` that rises with the rows, the `kept` columns, and xN for attribute N."""
    stages, forms = {}, {}
    for at, attribute in attributes.items():
        x, form = f"t.x{at}", f"t.f{at}"
        stages[f"x{at}"] = _stages(attribute, f"source.{identifier(attribute.name)}", x, form)
        if form_stages := _FORM_STAGES.get(attribute.kind):  # they run beside the others, and end sooner
            forms[f"f{at}"] = ["''", *form_stages(x, form)]
    count = max(map(len, stages.values()), default=1)
    blanks = by_engine(f"CHAR({', '.join(map(str, _BLANKS))})", " || ".join(f"CHR({it})" for it in _BLANKS))
    yield _SOURCE.format(table=table, blanks=blanks)
    for stage in range(count):
        columns = ["t.id" if stage else "source.dtree_row AS id"]
        for name, (*early, last) in stages.items():
            expression = last if stage == count - 1 else early[stage] if stage < len(early) else f"t.{name}"
            columns.append(f"{expression} AS {name}")
        step, origin = f"text{stage + 1}", f"text{stage} t" if stage else "source"
        if stage == count - 1:
            step = "parsed"
            columns += [f"source.{name} AS {alias}" for alias, name in kept.items()]
            origin += " JOIN source ON source.dtree_row = t.id" if stage else ""
        else:
            for name, steps in forms.items():
                columns.append(f"{steps[stage] if stage < len(steps) else f't.{name}'} AS {name}")
        yield (
            f"{step} AS MATERIALIZED (\n  SELECT "
            + ",\n    ".join(columns)
            + f"\n  FROM {origin} {_APART}\n)"
        )


def _stages(attribute: Attribute, column: str, x: str, form: str) -> list[str]:
    """Each takes the result of the one before as `x`. The first and last can see the column itself."""
    text = tidied(column)
    if attribute.kind == "nominal":
        return label_stages(attribute, column, x)
    known = f"LOWER({x}) NOT IN ({listed(reading.MISSING_TEXTS)})"
    if attribute.missing_words:
        known += f" AND {x} NOT IN ({listed(attribute.missing_words)})"
    if attribute.kind == "numeric":
        return [text, case({known: x}), *_number_stages(attribute, column, x)]
    later = date_stages if attribute.kind == "date" else time_stages
    return [text, case({known: f"LOWER({x})"}), *later(attribute, column, x, form)]


def _number_stages(attribute: Attribute, column: str, x: str) -> list[str]:
    marks = dict.fromkeys(CURRENCIES[1:], "$") | {"$ ": "$", "−": "-", " %": "%", "E": "e"}
    is_priced = f"LTRIM({x}, '+-') LIKE '$%' OR RTRIM(LTRIM({x}, '+-0123456789., '), 'kKM') = '$'"
    bare = case(
        {f"{x} LIKE '%$%' AND {x} NOT LIKE '%$%$%' AND ({is_priced})": f"RTRIM(REPLACE({x}, '$', ''))"}, x
    )
    if attribute.decimal_comma:
        swapped = replaced(bare, {".": "!", ",": ".", "!": ","})
        digits = f"LTRIM(RTRIM({bare}, '% {''.join(POWERS)}'), '+-')"
        doubtful = f"{digits} LIKE '%_.___' AND {digits} NOT LIKE '0%' AND {digits} NOT LIKE '%____.%'"
        bare = case({f"{x} LIKE '%,%'": swapped, doubtful: "'?'"}, bare)  # 1.200 may be either
    unsigned = f"LTRIM({x}, '+-')"
    whole = shape(before(unsigned, f"LTRIM({unsigned}, '0123456789,')"))
    is_grouped = (
        f"SUBSTR({unsigned}, 2, 3) LIKE '%,%' AND SUBSTR({unsigned}, 1, 1) BETWEEN '1' AND '9'"
        f" AND {x} NOT LIKE '%.%,%' AND {x} NOT LIKE '%e%'"
    )
    ungrouped = case({is_one_of(f"LTRIM({whole}, '0')", _GROUPS): f"REPLACE({x}, ',', '')"}, x)
    refusal, value = refused(attribute, column, "write a number as 1234.5"), _number(attribute, column, x)
    for number in reading.missing_numbers(attribute):
        value = f"NULLIF({value}, {literal(number)})"
    if attribute.percent:  # 20 would be 2000%
        bare_percent = f"ABS({value}) > 1 AND {x} = RTRIM({x}, '%')"
        value = case({bare_percent: refused(attribute, column, "add its % sign")}, value)
    signs = f"LENGTH({x}) > LENGTH({unsigned}) + 1 OR LENGTH({x}) > LENGTH(RTRIM({x}, '%')) + 1"
    plain = {f"RTRIM({x}, '{c}') <> {x}": f"REPLACE({x}, '{c}', '{power}')" for c, power in POWERS.items()}
    stops = {signs: refusal} | _lost_thousands(attribute, column)
    return [replaced(x, marks), bare, case(plain | {is_grouped: ungrouped}, x), case(stops, value)]


def _lost_thousands(attribute: Attribute, column: str) -> dict[str, str]:
    """Stops where the engine may have made 1.2 of a decimal-comma file's 1.200."""
    if not (limit := reading.misread_below(attribute)):
        return {}
    is_number = f"NOT {is_text(column)}"
    size = f"ABS({double(f'CAST({column} AS TEXT)')})"
    largest = f"SELECT MAX({case({is_number: size})}) FROM source"
    is_odd = f"({size} < {literal(attribute.range[0])} OR RTRIM(CAST({column} AS TEXT), '0') LIKE '%._%')"
    doubt = f"{size} >= 1 AND {size} < {literal(limit)} AND {is_odd} AND ({largest}) < 1000"
    remedy = "its point may have marked thousands, so load the column as text"
    return {case({is_number: doubt}): refused(attribute, column, remedy)}


def _number(attribute: Attribute, column: str, x: str) -> str:
    """A short decimal is read by division, which is exact. SQLite can misread its last digit."""
    digits = f"RTRIM({x}, '%')"
    unsigned = f"LTRIM({digits}, '+-')"
    fraction = f"LTRIM(LTRIM({unsigned}, {DIGITS}), '.')"
    shift = f"2 * (LENGTH({x}) - LENGTH({digits}))"
    has_digit = f"SUBSTR(LTRIM({unsigned}, '.'), 1, 1) BETWEEN '0' AND '9'"
    is_decimal = f"{has_digit} AND TRIM({unsigned}, {DIGITS}) IN ('', '.')"
    has_exponent = f"{has_digit} AND RTRIM(LTRIM({fraction}, {DIGITS}), {DIGITS}) IN ('e', 'e+', 'e-')"
    whole, scale = f"REPLACE({digits}, '.', '')", f"'1e' || (LENGTH({fraction}) + {shift})"
    is_rounded = f"{double(column)} <> {double(f'CAST({column} AS TEXT)')}"  # SQLite prints 15 digits
    infinity = f"REPLACE(LOWER({x}), 'inf', CASE WHEN {IS_SQLITE} THEN '9e999' ELSE 'inf' END)"
    readings = {
        f"{x} IS NULL": "NULL",
        f"CASE WHEN {IS_SQLITE} THEN {is_rounded} END": double(column),
        f"{is_decimal} AND LENGTH({unsigned}) < 16": f"{double(whole)} / {double(scale)}",
        is_decimal: double(f"{digits} || 'e-' || ({shift})"),
        f"{has_exponent} AND {x} <> RTRIM({x}, {DIGITS})": double(x),
        f"LOWER({unsigned}) IN ('inf', 'infinity')": double(infinity),
    }
    return case(readings, refused(attribute, column, "write a number as 1234.5"))
