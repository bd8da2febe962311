"""The stages by which SQL reads dates, as milliseconds, and times, as seconds. Cells come in lower case."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, product
from string import ascii_lowercase

from dtcli.data.schema import Attribute
from dtcli.io.values.dates import LAST_SHORT_YEAR, MONTHS, ZONES, to_datetime
from dtcli.io.values.times import CHINESE_HALVES, CHINESE_UNITS
from dtcli.render.code.reading import UNIT_WORDS, WEEKDAY_NAMES
from dtcli.render.code.sql.forms import END, PERIOD, UTC_TIME
from dtcli.render.code.sql.text import (
    DIGITS,
    IS_DUCKDB,
    as_typed,
    before,
    case,
    double,
    is_text,
    listed,
    refused,
    replaced,
    shape,
    tidied,
)

LETTERS = f"'{ascii_lowercase}'"
MARKS = "' -/.,'"
DAYS_BEFORE_MONTH = list(accumulate([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30]))
NO_SUCH_DAYS = "02-30", "02-31", "04-31", "06-31", "09-31", "11-31"
DAYS_BEFORE_1970 = 719_528  # as _milliseconds counts them


def date_stages(attribute: Attribute, column: str, x: str, form: str) -> list[str]:
    """By way of 2024-03-01 09:30:00.000000+0100."""
    day = f"REPLACE(REPLACE({x}, '/', '-'), '.', '-')"
    orders = {}
    for first, second in product((1, 2), repeat=2):
        pattern, size = f"{'_' * first}-{'_' * second}", first + second + 6
        rest, ends = f"SUBSTR({x}, {size + 1})", f"SUBSTR({x}, {size + 1}, 1) IN ('', ' ', 't')"
        fields = _field(x, 6, first), _field(x, first + 7, second)
        orders[f"{day} LIKE '____-{pattern}%' AND {ends}"] = _iso(f"SUBSTR({x}, 1, 4)", *fields, rest)
        if attribute.date_order:
            fields = _field(x, 1, first), _field(x, first + 2, second)
            month, date = fields if attribute.date_order == "mdy" else reversed(fields)
            year = f"SUBSTR({x}, {size - 3}, 4)"
            orders[f"{day} LIKE '{pattern}-____%' AND {ends}"] = _iso(year, month, date, rest)
            short = size - 2
            ends = f"SUBSTR({x}, {short + 1}, 1) IN ('', ' ', 't')"
            year, rest = _year(f"SUBSTR({x}, {short - 1}, 2)"), f"SUBSTR({x}, {short + 1})"
            orders[f"{day} LIKE '{pattern}-__%' AND {ends}"] = _iso(year, month, date, rest)
    orders[f"{day} LIKE '____-__'"] = _iso(f"SUBSTR({x}, 1, 4)", _field(x, 6, 2), "'01'", "''")
    time = case({f"SUBSTR({x}, 13, 1) = ':'": f"'0' || SUBSTR({x}, 12)"}, f"SUBSTR({x}, 12)")
    zone = f"LTRIM(SUBSTR({x}, 12), '0123456789:.')"
    clock = f"SUBSTR(SUBSTR({x}, 12), 1, LENGTH(SUBSTR({x}, 12)) - LENGTH({zone}))"
    named = " ".join(f"WHEN '{name.lower()}' THEN '{hours:+03}'" for name, hours in ZONES.items())
    offset = replaced(zone, dict.fromkeys(["utc", "gmt", ":", " "], ""))
    padded = f"SUBSTR({_padded(clock, '00:00:00.000000')}, 1, 15) || {offset}"
    two_digits = {f"LENGTH({x}) IN (28, 30)": f"SUBSTR({x}, 27, 1) || '0' || SUBSTR({x}, 28)"}  # +1 or +530
    offset = f"CASE SUBSTR({x}, 27) {named} ELSE {case(two_digits, f'SUBSTR({x}, 27)')} END"
    is_valid = (
        f"{shape(x)} IN ('0000-00-00 00:00:00.000000+0000', '0000-00-00 00:00:00.000000-0000')"
        f" AND SUBSTR({x}, 6, 2) BETWEEN '01' AND '12' AND SUBSTR({x}, 9, 2) BETWEEN '01' AND '31'"
        f" AND SUBSTR({x}, 6, 5) NOT IN ({listed(NO_SUCH_DAYS)}) AND SUBSTR({x}, 12, 2) < '24'"
        f" AND SUBSTR({x}, 15, 1) < '6' AND SUBSTR({x}, 18, 1) < '6' AND SUBSTR({x}, 28, 2) < '24'"
        f" AND SUBSTR({x}, 1, 4) > '0000'"
        f" AND ({form} = '{END}' OR {form} = '{PERIOD}' AND {_is_period_year(x)})"
    )
    refusal = refused(attribute, column, "write a date as YYYY-MM-DD hh:mm:ss")
    readings = {f"{x} IS NULL": "NULL", **_guesses(attribute, column), **_iso_week(column, form, refusal)}
    no_leap_day = f"SUBSTR({x}, 6, 5) = '02-29' AND NOT {_is_leap(_whole(x, 1, 4))}"
    return [
        *_numeral_stages(x),
        case(orders, f"SUBSTR({x}, 1, 0)"),
        f"SUBSTR({x}, 1, 10) || ' ' || {time}",
        _full_hours(x),
        f"SUBSTR({x}, 1, 11) || {padded}",
        f"SUBSTR({x}, 1, 26) || {_padded(offset, '+0000')}",
        case(readings | {is_valid: case({no_leap_day: refusal}, _milliseconds(x))}, refusal),
    ]


def _is_period_year(text: str) -> str:
    """Beside a month alone, other numbers aren't taken for years."""
    return f"SUBSTR({text}, 1, 2) BETWEEN '16' AND '21'"


def _is_leap(year: str) -> str:
    return f"({year} % 4 = 0 AND {year} % 100 > 0 OR {year} % 400 = 0)"


def _iso_week(column: str, form: str, refusal: str) -> dict[str, str]:
    """The Monday of 2019-W01. The first week holds 4 January."""
    text = f"LOWER({tidied(column)})"
    year = _whole(text, 1, 4)
    leaps = [f"({year} - 1 - ({year} - 1) % {n}) / {n}" for n in (4, 100, 400)]
    fourth = f"(365 * {year} + {leaps[0]} - {leaps[1]} + {leaps[2]} + 4)"
    weekday, week = f"CAST({fourth} + 5 AS BIGINT) % 7", _whole(text, 7)
    monday = f"{fourth} - {weekday} + 7 * ({week} - 1) - {DAYS_BEFORE_1970}"
    is_long = f"{weekday} = 6 OR {weekday} = 5 AND {_is_leap(year)}"
    exists = f"{_is_period_year(text)} AND ({week} BETWEEN 1 AND 52 OR {week} = 53 AND ({is_long}))"
    is_week = f"{form} = '{PERIOD}' AND {text} LIKE '____-w__'"
    return {is_week: case({exists: double(f"({monday}) * 86400000")}, refusal)}


def _numeral_stages(x: str) -> Iterator[str]:
    """Names of months, and quarters, become numerals: 5 june 2024 by way of @065 2024."""
    plain = {f"{x} LIKE '____-__-__%' AND {x} NOT LIKE '%,%'": x}
    starts = listed(name[:3] for name in WEEKDAY_NAMES)
    weekday = case({f"SUBSTR({x}, 1, 3) IN ({starts})": f"LTRIM(LTRIM({x}, {LETTERS}), ', ')"}, x)
    endings = {"1st": "1", "2nd": "2", "3rd": "3", "th": "", ", ": " ", "年": "-", "月": "-", "日": ""}
    yield case(plain, f"RTRIM({replaced(weekday, endings)}, '-')")

    lead = f"LTRIM({x}, '0123456789 -/.')"
    after = f"LTRIM({lead}, {LETTERS})"
    names = " ".join(f"WHEN '{name}' THEN '@{number:02}'" for name, number in MONTHS.items())
    month = f"CASE {before(lead, after)} {names} END"
    others = f"LTRIM(RTRIM({before(x, lead)}, {MARKS}) || ' ' || LTRIM({after}, {MARKS}))"
    short = {f"{x} LIKE '___-__'": f"COALESCE({month} || {_year(f'SUBSTR({x}, 5)')}, {x})"}
    yield case(plain | short, f"COALESCE({month} || {others}, {x})")

    body, month = f"SUBSTR({x}, 4)", f"SUBSTR({x}, 2, 2)"
    tail = f"LTRIM(LTRIM({body}, {DIGITS}), {MARKS})"
    day, rest = before(body, f"LTRIM({body}, {DIGITS})"), f"LTRIM({tail}, {DIGITS})"
    dashed, start, end = f"REPLACE({x}, '/', '-')", f"SUBSTR({x}, 1, 4)", f"SUBSTR({x}, LENGTH({x}) - 3)"
    readings = plain | {
        f"{x} LIKE '@%' AND {tail} = ''": f"{day} || '-' || {month}",
        f"{x} LIKE '@%'": _iso(_year(before(tail, rest)), month, day, rest),
        f"{x} LIKE '____q_' OR {x} LIKE '_____q_'": f"{start} || {_quarter(f'SUBSTR({x}, LENGTH({x}))')}",
        f"{x} LIKE 'q______'": f"{end} || {_quarter(f'SUBSTR({x}, 2, 1)')}",
        f"LENGTH({x}) > 7 OR {dashed} LIKE '%-%-%'": x,
        f"{dashed} LIKE '%-____'": f"{end} || '-' || SUBSTR({x}, 1, LENGTH({x}) - 5) || '-1'",
        f"{dashed} LIKE '____-_%' OR {x} LIKE '____m_%'": f"{start} || '-' || SUBSTR({x}, 6) || '-1'",
    }
    yield case(readings, x)


def _year(text: str) -> str:
    centuries = {f"LENGTH({text}) <> 2": "''", f"{text} > '{LAST_SHORT_YEAR}'": "'19'"}
    return case(centuries, "'20'") + f" || {text}"


def _quarter(digit: str) -> str:
    months = " ".join(f"WHEN '{quarter}' THEN '-{3 * quarter - 2:02}'" for quarter in range(1, 5))
    return f"CASE {digit} {months} ELSE '?' END"


def _full_hours(x: str) -> str:
    """The hour from 0 to 23, without am or pm."""
    hour, rest = f"SUBSTR({x}, 12, 2)", replaced(f"SUBSTR({x}, 14)", {"am": "", "pm": ""})
    later = " ".join(f"WHEN '{early:02}' THEN '{early + 12}'" for early in range(12))
    hours = {
        f"{x} LIKE '%pm%'": f"CASE {hour} {later} ELSE {hour} END",
        f"{x} LIKE '%am%' AND {hour} = '12'": "'00'",
    }
    return f"SUBSTR({x}, 1, 11) || {case(hours, hour)} || {rest}"


def _guesses(attribute: Attribute, column: str) -> dict[str, str]:
    """Stops where DuckDB has typed the column, and may have taken its fields in another order."""
    if not attribute.date_order:
        return {}
    text = f"CAST({column} AS TEXT)"
    year, month, day = (f"SUBSTR({text}, {place})" for place in ("1, 4", "6, 2", "9, 2"))
    swapped = f"MAX({day}) <= '12' AND COUNT(NULLIF({day}, {month})) > 0"
    if attribute.date_order == "dmy":  # which is its own guess, unless am or pm follows
        swapped += f" AND MAX(LENGTH({text})) > 10"
    if attribute.range:  # it takes 15/03/24 for 2015-03-24
        first, last = (to_datetime(end).year for end in attribute.range)
        years_as_days = (
            f"MIN({day}) >= '{max(first - 2010, 0):02}' AND MAX({day}) <= '{max(last - 1990, 0):02}'"
        )
        days_as_years = f"MIN({year}) >= '2001' AND MAX({year}) <= '2031'"
        unlikely = f"MIN({year}) < '{first - 5}' OR MAX({year}) > '{last + 5}'"
        swapped += f" OR {years_as_days} AND {days_as_years} AND ({unlikely})"
    is_typed = f"{IS_DUCKDB} AND {as_typed(column, '2000-1-1')} <> '2000-1-1'"
    remedy = "DuckDB may have guessed the order of day, month and year, so load the column as text"
    return {f"{is_typed} AND (SELECT {swapped} FROM source)": refused(attribute, column, remedy)}


def time_stages(attribute: Attribute, column: str, x: str, form: str) -> list[str]:
    """By way of p000001d000008:000025:000030.500000, where the first letter is a, p, n (minus) or h."""
    words = {" ": "", ".m": "m", "m.": "m", **dict.fromkeys(UNIT_WORDS["d"], "d"), "d,": "d"}
    is_negative = f"{x} LIKE '-%' AND {x} NOT LIKE '%d%'"
    half = case({f"{x} LIKE '%am'": "'a'", f"{x} LIKE '%pm'": "'p'", is_negative: "'n'"}, "'h'")
    unsigned = case({is_negative: f"SUBSTR({x}, 2)"}, x)
    days = case({f"{x} LIKE '%d%'": "''"}, "'0d'")
    has_half = f"SUBSTR({x}, 1, 1) IN ('a', 'p')"
    is_short = f"NOT {has_half} AND {x} LIKE '{'%:%' if attribute.minutes_first else '%:%.%'}'"
    fields = {
        f"{x} LIKE '%:%:%'": x,
        is_short: f"REPLACE({x}, 'd', 'd0:')",
        f"{x} LIKE '%:%'": f"{x} || ':00'",
        has_half: f"{x} || ':00:00'",
    }
    endings = {
        " OR ".join(f"{x} LIKE '%:{tens}%'" for tens in "6789"): "'?'",  # past 59 minutes or seconds
        f"{x} LIKE '-%m%'": "'?'",  # a sign, with am or pm
        **{f"{x} LIKE '{word}%'": f"SUBSTR({x}, 3) || '{half}'" for word, half in CHINESE_HALVES.items()},
        f"{x} LIKE '%:%z'": f"RTRIM({x}, 'z')",
        f"{x} LIKE '%:%+00'": f"SUBSTR({x}, 1, LENGTH({x}) - 3)",  # Z, once an engine has typed it
        f"{x} LIKE '%h__' AND RTRIM({x}, {DIGITS}) LIKE '%h'": f"{x} || 'm'",
    }
    stages = [
        replaced(x, CHINESE_UNITS),
        case(endings, x),
        replaced(x, words),
        *_unit_stages(x),
        f"{half} || {days} || {replaced(unsigned, {'am': '', 'pm': ''})}",
        case(fields, x),
    ]
    for start in 2, 9, 16, 23:
        rest = f"SUBSTR({x}, {start})"
        zeros = f"SUBSTR('000000', 1 + LENGTH({rest}) - LENGTH(LTRIM({rest}, {DIGITS})))"
        stages.append(f"SUBSTR({x}, 1, {start - 1}) || {zeros} || {rest}")
    stages.append(f"SUBSTR({x}, 1, 28) || {_padded(f'SUBSTR({x}, 29)', '.000000')}")
    day, hour, minute, second, micro = (_whole(x, start, 6) for start in (2, 9, 16, 23, 30))
    hour = case({f"{x} LIKE 'a%'": f"{hour} % 12", f"{x} LIKE 'p%'": f"{hour} % 12 + 12"}, hour)
    clock = double(f"(3600 * {hour} + 60 * {minute} + {second}) * 1000000 + {micro}")
    sign = case({f"{x} LIKE 'n%'": "-1"}, "1")
    refusal = refused(attribute, column, "write a time as h:mm:ss")
    is_typed = f"{as_typed(column, '0:00:00')} <> '0:00:00'"
    readings = {
        f"{x} IS NULL": "NULL",
        f"{form} = '{UTC_TIME}' AND {is_text(column)}": refusal,
        f"{form} NOT IN ('{END}', '{UTC_TIME}') OR {has_half} AND SUBSTR({x}, 9, 6) > '000012'": refusal,
    }
    if attribute.minutes_first:  # an engine takes 12:30 for 12:30:00
        readings[f"{is_typed} AND {x} LIKE '%:000000.000000'"] = refused(attribute, column, "load it as text")
    readings[f"SUBSTR({shape(x)}, 2) = '000000d000000:000000:000000.000000'"] = (
        f"{sign} * {clock} / 1000000 + 86400 * {day}"
    )
    return [*stages, case(readings, refusal)]


def _unit_stages(x: str) -> Iterator[str]:
    """1h30m and pt1h30m become 0d1:30:0."""
    for units in "hm", "s":  # apart, since SQLite allows little nesting
        yield replaced(x, {word: unit for unit in units for word in UNIT_WORDS[unit]})
    bare = f"REPLACE(LTRIM({x}, 'p'), 't', '')"
    is_month = f"{x} LIKE 'p%m' AND {x} NOT LIKE '%t%'"
    has_units = (
        f"{x} <> RTRIM({x}, 'dhms') AND TRIM({bare}, '0123456789.dhms') = '' AND NOT ({is_month})"
        f" AND SUBSTR({bare}, 1, 1) BETWEEN '0' AND '9'"
    )
    yield case({has_units: f"'@' || {bare}"}, x)
    for unit, earlier in zip("dhms", "@dhm", strict=True):  # a unit that is absent counts 0
        yield case(
            {f"{x} LIKE '@%' AND {x} NOT LIKE '%{unit}%'": f"REPLACE({x}, '{earlier}', '{earlier}0{unit}')"},
            x,
        )
    yield case({f"{x} LIKE '@%'": replaced(x, {"@": "", "h": ":", "m": ":", "s": ""})}, x)


def _whole(x: str, start: int, size: int = 2) -> str:
    return f"CAST(SUBSTR({x}, {start}, {size}) AS BIGINT)"


def _field(x: str, start: int, size: int) -> str:
    return f"SUBSTR({x}, {start}, 2)" if size == 2 else f"'0' || SUBSTR({x}, {start}, 1)"


def _iso(year: str, month: str, day: str, rest: str) -> str:
    return f"{year} || '-' || {month} || '-' || {day} || {rest}"


def _padded(text: str, zeros: str) -> str:
    return f"{text} || SUBSTR('{zeros}', LENGTH({text}) + 1)"


def _milliseconds(x: str) -> str:
    whole = partial(_whole, x)
    year, month = whole(1, 4), whole(6)
    leap = f"({year} - CASE WHEN {month} < 3 THEN 1 ELSE 0 END)"  # the last year whose February is over
    fourth, hundredth, four_hundredth = (f"({leap} - {leap} % {n}) / {n}" for n in (4, 100, 400))
    before = " ".join(f"WHEN {number} THEN {days}" for number, days in enumerate(DAYS_BEFORE_MONTH, 1))
    days = (
        f"365 * {year} + {fourth} - {hundredth} + {four_hundredth}"
        f"\n        + CASE {month} {before} END + {whole(9)} - {DAYS_BEFORE_1970}"
    )
    offset = f"CAST(SUBSTR({x}, 27, 1) || '1' AS BIGINT) * (60 * {whole(28)} + {whole(30)})"
    minutes = f"({days}) * 1440\n        + 60 * {whole(12)} + {whole(15)} - {offset}"
    return double(f"({minutes}) * 60000 + 1000 * {whole(18)} + {whole(21, 3)}")
