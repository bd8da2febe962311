"""Whether a date or time is written in a form that `predict` takes. SQLite has no regular expressions.

A cell's form has 0 for each digit, ^ before it and $ after it. Each stage reads the longest of its beginnings
off the form, and leaves a letter that says what has been read so far: ^0:00 pm$ becomes K pm$, and at last E.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product

from dtcli.io.values.dates import MONTHS, ZONES
from dtcli.io.values.times import CHINESE_HALVES, CHINESE_UNITS
from dtcli.render.code.reading import UNIT_WORDS, WEEKDAYS
from dtcli.render.code.sql.text import case, is_one_of, replaced, shape

END = "E"  # all has been read
PERIOD = "P"  # all has been read, and it is a month, quarter or week
UTC_TIME = "U"  # all has been read, and it ends in +00

Step = Mapping[str, list[str]]  # by the letter that they leave: the beginnings

FIELD = "0|00"
NUMBER = "|".join("0" * size for size in range(1, 7))
ORDINAL = "st|nd|rd|th"


def date_form_stages(x: str, form: str) -> Iterator[str]:
    """The first takes the cell's text as `x`, and the others the stage before as `form`."""
    yield f"'^' || {shape(f'LOWER({x})')} || '$'"
    yield from (_stage(form, step) for step in _date_steps())


def time_form_stages(x: str, form: str) -> Iterator[str]:
    yield f"'^' || {shape(replaced(x, CHINESE_UNITS))} || '$'"
    yield from (_stage(form, step) for step in _time_steps())


def _date_steps() -> Iterator[Step]:
    month, weekday, zone = "|".join(MONTHS), "|".join(WEEKDAYS), "|".join(ZONES).lower()
    days = _each("^0000年", FIELD, "月", FIELD, "日") + _each("^", FIELD, "/", FIELD, "/00")
    for mark in "-/.":
        days += _each("^0000", mark, FIELD, mark, FIELD) + _each("^", FIELD, mark, FIELD, mark, "0000")
    yield {
        END: ["^0000-00-00$", *_each("^0000-00-00", " |t", "00:00:00$")],  # the usual ones need no more
        PERIOD: [
            *_each("^0000", "-|/|m|年", FIELD, "|月", "$"),
            *_each("^", FIELD, "-|/", "0000$"),
            *_each("^0000", "q0|-q0| q0|-w00", "$"),
            *_each("^q0", "-|/| ", "0000$"),
        ],
        "D": [*days, "^00-00-00", "^00.00.00"],  # a whole day
        "Y": _each("^0000", "-|/| "),  # a year
        "M": _each("^", month),
        "W": ["^", *_each("^", weekday, " |, ")],  # any weekday
    }
    yield {
        PERIOD: [*_each("Y", month, "$"), *_each("M", "|.|,", "|-|/| ", "0000$"), "M-00$"],
        "N": _each("W", FIELD, "|.", "|-|/| "),  # a day's number
        "S": _each("W", FIELD, ORDINAL, "|-|/| "),  # the same, as in 1st
        "O": ["M", *_each("W", month)],  # a month before its day
    }
    yield {"Q": _each("N", month), "V": _each("S", month), "R": _each("O", "|.", "-| ", FIELD)}  # both
    yield {
        "D": [
            *_each("Q", "|.|,", "|-|/| ", "00|0000"),
            *_each("V", "|.|,", "-|/| ", "00|0000"),
            *_each("R", f"|{ORDINAL}", "|,", "-| ", "0000"),
        ]
    }
    yield {END: ["D$"], "K": _each("D", "t| |, ", FIELD, ":00")}  # hours and minutes
    yield {"T": ["K", "K:00", *_each("K:00.", NUMBER, "|000")]}  # a time
    yield {"Z": _each("T", "| ", "|am|pm", "| ")}  # all but the zone
    yield {END: _each("Z", f"|{zone}", "$") + _each("Z", "|gmt|utc", "+|-", FIELD, "|00|:00", "$")}


def _time_steps() -> Iterator[Step]:
    """N is left by an amount and W by its unit. In PT1H30M they are I and J."""
    half = "a|A|p|P"
    yield {
        END: _each("^", "|".join(CHINESE_HALVES), "| ", FIELD, "|:00|:00:00", "$"),
        "K": _each("^", "|-", NUMBER, ":00"),  # hours and minutes
        "A": _each("^", FIELD, "| ", half),  # the start of am or pm
        "N": _each("^", NUMBER),
        "D": ["^P", *_each("^P", NUMBER, "D")],  # any days, before a T
    }
    yield {
        END: ["D$"],
        "K": _each("N ", "day|days|Day|Days|DAY|DAYS", " |, ", NUMBER, ":00"),
        "W": _each("N", "| ", _unit("d"), "|,", "| "),
        "I": _each("DT", NUMBER),
    }
    amounts = {"N": _each("W", NUMBER), "I": _each("J", NUMBER)}
    yield amounts | {"T": ["K", "K:00"]}  # a time, but for a fraction
    yield {
        END: ["Nh00$", "N h00$"],
        "W": _each("N", "| ", _unit("h"), "| "),
        "J": ["IH"],
        "F": ["T", *_each("T.", NUMBER)],  # a time
    }
    yield amounts | {END: _each("F", "|Z| Z", "$"), UTC_TIME: ["F+00$"], "A": _each("F", "| ", half)}
    yield {END: _each("A", "|.", "m|M", "|.", "$"), "W": _each("N", "| ", _unit("m"), "| "), "J": ["IM"]}
    yield amounts
    yield {state: _each(state, ".", NUMBER) for state in amounts}
    yield {END: ["W$", "J$", "IS$", *_each("N", "| ", _unit("s"), "$")]}


def _unit(letter: str) -> str:
    return "|".join([letter, *UNIT_WORDS[letter]])


def _each(*parts: str) -> list[str]:
    """Every text that these make in turn. A part has | between its choices."""
    return ["".join(texts) for texts in product(*(part.split("|") for part in parts))]


def _stage(form: str, step: Step) -> str:
    groups: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    for state, beginnings in step.items():
        for text in dict.fromkeys(beginnings):
            groups[len(text), state].append(text)
    results = {
        is_one_of(f"SUBSTR({form}, 1, {size})", texts): f"'{state}' || SUBSTR({form}, {size + 1})"
        for (size, state), texts in sorted(groups.items(), reverse=True)
    }
    return case({f"{form} IS NULL OR {form} = '{END}'": form} | results, form)
