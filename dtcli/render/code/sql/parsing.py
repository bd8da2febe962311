"""SQL that reads a table as `predict` reads a file, whatever types the engine gave its columns.

A column passes through stages: it becomes text, is brought to one spelling, and ends as a number or as the
position of a label. Only what SQLite, DuckDB and PostgreSQL share is used, so there are no regular
expressions, no date functions and no division of whole numbers.
"""

from collections.abc import Iterator, Mapping

from dtcli.data.schema import Attribute
from dtcli.io.values.numbers import CURRENCIES, POWERS
from dtcli.io.values.spelling import FULL_WIDTH
from dtcli.render.code import reading
from dtcli.render.code.reading import MISSING, LabelSpellings
from dtcli.render.code.sql.dates import date_stages, time_stages
from dtcli.render.code.sql.text import (
    DIGITS,
    IS_SQLITE,
    as_typed,
    ascii_lower,
    by_engine,
    case,
    double,
    is_writable,
    label,
    listed,
    literal,
    quoted,
    refused,
    replaced,
)

# Taking every column keeps an index from standing in for the table, and RANDOM keeps a scan from being shared
# among PostgreSQL's workers. Either would change the order of the rows.
_SOURCE = """\
source AS MATERIALIZED (  -- A cell that can't be read stops the query.
  SELECT ROW_NUMBER() OVER () AS dtree_row, * FROM {table} WHERE RANDOM() IS NOT NULL
)"""
# Keeps the stages apart in older SQLite, which merges them despite MATERIALIZED and runs out of memory.
_APART = f"LIMIT {10**18} OFFSET 0"
# SQLite's .import can leave a carriage return in a line's last cell.
_BLANKS = f"' \t\n' || {by_engine('CHAR(', 'CHR(')}13)"
_WEKA_ESCAPES = {r"\''": "''", r"\"": '"', r"\%": "%", r"\\": "\\"}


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
    stages = {f"x{at}": _stages(attribute, f"t.x{at}") for at, attribute in attributes.items()}
    count = max(map(len, stages.values()), default=1)
    yield _SOURCE.format(table=table)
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
        yield (
            f"{step} AS MATERIALIZED (\n  SELECT "
            + ",\n    ".join(columns)
            + f"\n  FROM {origin} {_APART}\n)"
        )


def _stages(attribute: Attribute, x: str) -> list[str]:
    """Each takes the result of the one before as `x`. The first and last can see the column itself."""
    column = "source." + quoted(attribute.name, '"')
    text = replaced(f"CAST({column} AS TEXT)", {"\xa0": " ", "\u3000": " ", "\u200b": "", "\ufeff": ""})
    text = f"TRIM({text}, {_BLANKS})"
    if attribute.kind == "nominal":
        return [text, *_label_stages(attribute, column, x)]
    known = f"LOWER({x}) NOT IN ({listed(reading.MISSING_TEXTS)})"
    if attribute.missing_words:
        known += f" AND {x} NOT IN ({listed(attribute.missing_words)})"
    later = {"numeric": _number_stages, "date": date_stages, "time": time_stages}[attribute.kind]
    return [
        text,
        case({known: x if attribute.kind == "numeric" else f"LOWER({x})"}),
        *later(attribute, column, x),
    ]


def _label_stages(attribute: Attribute, column: str, x: str) -> list[str]:
    known, text = reading.labels(attribute), f"CAST({column} AS TEXT)"
    if attribute.ignore_case:  # LOWER is no casefold, and may know only ASCII
        spellings = {it: code for it, code in known.exact.items() if not it.isascii() and code != MISSING}
        lowered = {lower(it): code for it, code in spellings.items() for lower in (ascii_lower, str.lower)}
        known = known._replace(keys=lowered | known.keys)
    lookups = [
        *_typed_lookups(attribute, known, column),
        *_lookups(text, {it: code for it, code in known.exact.items() if it != it.strip()}),
        *_lookups(f"TRIM({text}, {_BLANKS})", known.exact),
        *_lookups(x, {label: code for label, code in known.typed.items() if code != MISSING} | known.keys),
    ]
    lookups += _lookups(_numeral(x), known.numerals)
    if known.keys.keys() <= {"true", "false"}:  # SQLite keeps them as numbers
        lookups += _lookups(x, {str(int(key == "true")): code for key, code in known.keys.items()})
    if attribute.ignore_case:
        lookups += _unfolded_lookups(attribute, known, column, x)
    return [*_key_stages(attribute, known, x), f"NULLIF(COALESCE({', '.join(lookups)}, NULL), {MISSING})"]


def _numeral(x: str) -> str:
    """As numeral_key does."""
    whole = case({f"{x} LIKE '%,0' OR {x} LIKE '%,00'": f"RTRIM(RTRIM({x}, '0'), ',')"}, x)
    unpadded = f"COALESCE(NULLIF(LTRIM({whole}, '0'), ''), '0')"
    return case({f"{x} LIKE '0%' AND {x} NOT LIKE '%-%'": unpadded}, whole)


def _unfolded_lookups(attribute: Attribute, known: LabelSpellings, column: str, x: str) -> Iterator[str]:
    """Stops at a cell that may be a label in a width or letter case which only predict can undo."""
    keys = [key for key in known.keys if is_writable(key)]
    plain = set("".join(keys))
    letters = plain | set("".join(keys).upper())
    letters |= {chr(wide) for wide, narrow in FULL_WIDTH.items() if chr(narrow) in letters}
    if letters != plain:
        own, any_form = (quoted("".join(sorted(it))) for it in (plain, letters))
        sizes = ", ".join(map(str, sorted(set(map(len, keys)))))
        doubt = f"LENGTH({x}) IN ({sizes}) AND TRIM({x}, {own}) <> '' AND TRIM({x}, {any_form}) = ''"
        yield case({doubt: refused(attribute, column, "write it in lower case, without full-width letters")})


def _key_stages(attribute: Attribute, known: LabelSpellings, x: str) -> Iterator[str]:
    """As label_key does."""
    whole = f"TRIM(LTRIM({x}, '-'), {DIGITS}) = '.' AND {x} LIKE '%0' AND RTRIM({x}, '0') LIKE '%_.'"
    bare = {
        whole: f"RTRIM(RTRIM({x}, '0'), '.')",
        f"{x} LIKE '''_%'''": replaced(f"SUBSTR({x}, 2, LENGTH({x}) - 2)", _WEKA_ESCAPES),
        f"LOWER({x}) IN ('true', 'false')": f"LOWER({x})",
    }
    yield case(bare, x)
    if not attribute.ignore_case:
        return
    spaces = f"REPLACE(LOWER({x}), '\t', ' ')"
    for run in 16, 4, 3, 2, 2:
        spaces = f"REPLACE({spaces}, '{' ' * run}', ' ')"
    yield spaces
    stopped = [key + "." for key in known.keys if key[-1:].isalpha() and is_writable(key)]
    yield case({f"{x} IN ({listed(stopped)})": f"RTRIM({x}, '.')"}, x) if stopped else x


def _typed_lookups(attribute: Attribute, known: LabelSpellings, column: str) -> Iterator[str]:
    """For a column that the engine made booleans or numbers."""
    text, refusal = f"CAST({column} AS TEXT)", refused(attribute, column, "load the column as text")
    if known.truths and not known.truths.keys() <= known.keys.keys():
        truths = {
            f"{text} = '{truth}'": refusal if code == MISSING else str(code)
            for truth, code in known.truths.items()
        }
        yield case({f"{as_typed(column, '1')} = 'true'": case(truths)})
    if alike := [number for number, code in known.typed.items() if code == MISSING]:
        forms = listed(form for number in alike for form in (number, f"{number}.0"))
        yield case({f"{text} IN ({forms})": case({_is_number(column): refusal})})
    if lost := reading.lost_by_pandas(attribute):
        kept = f"SELECT 1 FROM source WHERE {text} IN ({listed([*lost, ''])})"
        remedy = f"pandas drops {lost[0]}, so load with keep_default_na=False, or write ? for missing"
        doubt = f"{IS_SQLITE} AND {column} IS NULL AND NOT EXISTS ({kept})"
        yield case({doubt: refused(attribute, column, remedy)})


def _is_number(column: str) -> str:
    """In SQLite each cell has its own type, and numbers sort before all text."""
    in_sqlite = f"COALESCE({column}, {column}) < '+0' AND CAST({column} AS TEXT) >= '+0'"
    return f"CASE WHEN {IS_SQLITE} THEN {in_sqlite} ELSE {as_typed(column, '01')} <> '01' END"


def _lookups(subject: str, codes: Mapping[str, int]) -> Iterator[str]:
    plain = {quoted(label): code for label, code in codes.items() if is_writable(label)}
    hexes = {f"'{label.encode().hex().upper()}'": n for label, n in codes.items() if not is_writable(label)}
    for tested, whens in (subject, plain), (f"HEX({subject})", hexes):
        if whens:
            yield f"\n      CASE {tested} {' '.join(f'WHEN {a} THEN {b}' for a, b in whens.items())} END"


def _number_stages(attribute: Attribute, column: str, x: str) -> list[str]:
    bare = "TRIM(" + replaced(x, dict.fromkeys(CURRENCIES, "") | {"−": "-", " %": "%", "E": "e"}) + ")"
    if attribute.decimal_comma:
        swapped = replaced(bare, {".": "!", ",": ".", "!": ","})
        digits = f"LTRIM(RTRIM({bare}, '% {''.join(POWERS)}'), '+-')"
        doubtful = f"{digits} LIKE '%_.___' AND {digits} NOT LIKE '0%' AND {digits} NOT LIKE '%____.%'"
        bare = case({f"{x} LIKE '%,%'": swapped, doubtful: "'?'"}, bare)  # 1.200 may be either
    unsigned = f"LTRIM({x}, '+-')"
    grouped = (
        f"RTRIM({x}, '%') || '.' LIKE '%_,___.%' AND SUBSTR({unsigned}, 2, 3) LIKE '%,%'"
        f" AND {unsigned} NOT LIKE '0%' AND {x} NOT LIKE '%.%,%' AND {x} NOT LIKE '%e%'"
    )
    refusal, value = refused(attribute, column, "write a number as 1234.5"), _number(attribute, column, x)
    for number in reading.missing_numbers(attribute):
        value = f"NULLIF({value}, {literal(number)})"
    if attribute.percent:  # 20 would be 2000%
        bare_percent = f"ABS({value}) > 1 AND {x} = RTRIM({x}, '%')"
        value = case({bare_percent: refused(attribute, column, "add its % sign")}, value)
    signs = f"LENGTH({x}) > LENGTH({unsigned}) + 1"
    plain = {f"RTRIM({x}, '{c}') <> {x}": f"REPLACE({x}, '{c}', '{power}')" for c, power in POWERS.items()}
    stops = {signs: refusal} | _lost_thousands(attribute, column)
    return [bare, case(plain | {grouped: f"REPLACE({x}, ',', '')"}, x), case(stops, value)]


def _lost_thousands(attribute: Attribute, column: str) -> dict[str, str]:
    """Stops where the engine may have made 1.2 of a decimal-comma file's 1.200."""
    if not (limit := reading.misread_below(attribute)):
        return {}
    size = f"ABS({double(f'CAST({column} AS TEXT)')})"
    largest = f"SELECT MAX({case({_is_number(column): size})}) FROM source"
    is_odd = f"({size} < {literal(attribute.range[0])} OR RTRIM(CAST({column} AS TEXT), '0') LIKE '%._%')"
    doubt = f"{size} >= 1 AND {size} < {literal(limit)} AND {is_odd} AND ({largest}) < 1000"
    remedy = "its point may have marked thousands, so load the column as text"
    return {case({_is_number(column): doubt}): refused(attribute, column, remedy)}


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
        f"{has_exponent} AND {x} = {digits}": double(x),
        f"LOWER({unsigned}) IN ('inf', 'infinity')": double(infinity),
    }
    return case(readings, refused(attribute, column, "write a number as 1234.5"))
