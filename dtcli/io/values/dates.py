"""Dates, as milliseconds since 1970 in UTC: in their usual formats, or by one of Java's patterns."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache

from dtcli.data.schema import DateOrder
from dtcli.data.table import Floats
from dtcli.io.values.spelling import narrow

ARFF_DEFAULT = "yyyy-MM-dd'T'HH:mm:ss"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
EPOCH_TEXT = "1970-01-01T00:00:00Z"
MILLISECOND = timedelta(milliseconds=1)
LAST_SHORT_YEAR = 68  # 68 is 2068 and 69 is 1969, as in POSIX; a sliding window would depend on today

MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:size]: number for number, name in enumerate(MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
CHINESE_NUMERALS = "一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"
ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5}
ZONES |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "JST": 9, "BST": 1}
ZONE = r"(?:GMT|UTC)?[-+]\d\d?(?::?\d\d)?|" + "|".join(ZONES)

# Patterns stay text until they are first used, since compiling them would slow every start.
ISO = r"(?a)\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?)?"
TIME = (
    r"(?:(?:T|,? +)(?P<H>\d\d?):(?P<m>\d\d)(?::(?P<s>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    rf" ?(?P<a>[AP]M)? ?(?P<z>{ZONE})?)?"
)
TIME_OF_DAY = r"(?a)\d\d?:\d\d(?::\d\d)?"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
USUAL = [
    r"(?P<y>\d{4})(?P<sep>[-/.])(?P<M>\d\d?)(?P=sep)(?P<d>\d\d?)",
    r"(?P<y>\d{4})年(?P<M>\d\d?)月(?P<d>\d\d?)日",
    r"(?P<first>\d\d?)(?P<sep>[-/.])(?P<second>\d\d?)(?P=sep)(?P<y>\d{4})",
    r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<y>\d\d)",
    r"(?P<first>\d\d)(?P<sep>[-.])(?P<second>\d\d)(?P=sep)(?P<y>\d\d)",
    WEEKDAY + r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?P<M>[a-z]{3,9})[.,]?[-/ ]?(?P<y>\d{4}|\d\d)",
    WEEKDAY + r"(?P<M>[a-z]{3,9})\.?[- ](?P<d>\d\d?)(?:st|nd|rd|th)?,?[- ](?P<y>\d{4})",
]
YEAR = r"(?P<y>(?:1[6-9]|2[01])\d\d)"
MONTH_FORMATS = [
    YEAR + r"(?:[-/M年])(?P<M>\d\d?)月?",
    r"(?P<M>\d\d?)[-/]" + YEAR,
    r"(?P<M>[a-z]{3,9})[.,]?[-/ ]?" + YEAR,
    r"(?P<M>[a-z]{3})-(?P<y>\d\d)",
    YEAR + r"[-/ ](?P<M>[a-z]{3,9})",
    YEAR + r"[- ]?Q(?P<q>[1-4])",
    r"Q(?P<q>[1-4])[-/ ]" + YEAR,
    YEAR + r"-W(?P<week>\d\d)",
]
PATTERN_PART = r"(?s)'(?:[^']|'')*'|([A-Za-z])\1*|."
NUMBER_LETTERS = "yYMLdDHkKhmsSuFwW"
TEXT_LETTERS = {"M": "[a-z]+", "L": "[a-z]+", "E": "[a-z]+", "G": "AD", "a": "[AP]M"} | dict.fromkeys(
    "zZX", ZONE
)


def parse_date(text: str, order: DateOrder | None = None) -> float | None:
    """A date in a usual format, or None. Without an order, 01/02/2024 is None too."""
    text = narrow(text)
    if len(text) < 6 or (text.isascii() and text.isidentifier() and text[:3].lower() not in MONTHS):
        return None  # the usual label needs no pattern
    if re.fullmatch(ISO, text):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return None
        return float(((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - EPOCH) // MILLISECOND)
    day, _, clock = text.rpartition(" ")
    # Timestamps differ, but their halves repeat.
    if re.fullmatch(TIME_OF_DAY, clock) and len(day) < 40 and ":" not in day:
        midnight, time = _midnight(day, order), _time_of_day(clock)
        if midnight is not None and time is not None:
            return midnight + time
    usual = _usual_date(text, order)
    return _month(text) if usual is None else usual


def _month(text: str) -> float | None:
    """The start of a month, a quarter or an ISO week."""
    if not 5 < len(text) < 16 or text.isalpha():
        return None
    for pattern in MONTH_FORMATS:
        if found := re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII):
            fields = found.groupdict()
            return _moment(fields | ({"M": str(3 * int(fields["q"]) - 2)} if "q" in fields else {}))
    return None


def months_like(labels: Sequence[str]) -> tuple[str, ...] | None:
    """All twelve months, spelled as the labels are, if these name three or more different months."""
    if not 3 <= len(labels) <= 12 or not all(
        label.lower().removesuffix(".") in MONTHS or label.endswith(("月", "月份")) for label in labels
    ):
        return None
    english = [
        [spell(name[:size]) + (stop if len(name) > size else "") for name in MONTH_NAMES.split()]
        for size, stop in ((3, ""), (9, ""), (3, "."))
        for spell in (str.title, str.lower, str.upper)
    ]
    numerals = range(1, 13), [f"{number:02}" for number in range(1, 13)], CHINESE_NUMERALS
    chinese = [[f"{numeral}{word}" for numeral in row] for row in numerals for word in ("月", "月份")]
    numbers = MONTHS | {name: number for style in chinese for number, name in enumerate(style, 1)}
    seen = {numbers.get(label.lower().removesuffix(".")): label for label in labels}
    if None in seen or len(seen) < len(labels):
        return None
    closest = max(english + chinese, key=lambda style: len(set(style) & set(labels)))
    return tuple(seen.get(number, name) for number, name in enumerate(closest, 1))


def _usual_date(text: str, order: DateOrder | None) -> float | None:
    if not re.search(r"\d[-/.年]\d+[-/.月]\d|\d\W{0,2}[A-Za-z]{3}|[A-Za-z]{3}\W{1,2}\d", text[:40]):
        return None
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _usual_formats())), None)
    if not found:
        return None
    fields = {letter: value for letter, value in found.groupdict().items() if value}
    if "first" in fields:
        if order is None:
            return None
        fields["d"], fields["M"] = (fields["first"], fields["second"])[:: 1 if order == "dmy" else -1]
    return _moment(fields | {"S": fields.get("fraction", "").ljust(3, "0")[:3]})


_midnight = lru_cache(2**15)(_usual_date)


@lru_cache(2**17)
def _time_of_day(clock: str) -> float | None:
    hour, minute, second = map(int, f"{clock}:0".split(":")[:3])
    return 1000.0 * (3600 * hour + 60 * minute + second) if hour < 24 and max(minute, second) < 60 else None


def iso_shape(texts: Iterable[str | None], pattern: str | None = None) -> bytearray | None:
    """The format of the first date, with 0 for each digit, if kernels/iso_dates.py can read such dates."""
    shape = re.sub(r"\d", "0", next(filter(None, texts), ""))
    if "-" not in shape or not re.fullmatch(r"0000-00-00([T ]00:00(:00(\.000)?)?Z?)?", shape):
        return None
    own_pattern = "yyyy-MM-ddTHH:mm:ss.SSS"[: len(shape)].replace("T", "'T'" if "T" in shape else " ")
    return bytearray(shape, "ascii") if pattern in (None, own_pattern) else None


def is_date(text: str) -> bool:
    return parse_date(text, "dmy") is not None or parse_date(text, "mdy") is not None


def evident_order(texts: Iterable[str]) -> DateOrder | None:
    """Which of day and month comes first, if any of the texts can tell."""
    lead = 0
    for text in texts:
        if re.match(r"\d\d?[-/.／]\d", text):
            lead += (parse_date(text, "dmy") is not None) - (parse_date(text, "mdy") is not None)
            if abs(lead) > 20:
                break
    return "dmy" if lead > 0 else "mdy" if lead < 0 else None


def parse_patterned(text: str, pattern: str) -> float | None:
    """A date as a pattern of Java's SimpleDateFormat describes it. Like Java, this ignores what follows."""
    found = _java_pattern(pattern).match(text)
    if not found:
        return 0.0 if text == EPOCH_TEXT else None
    same = {"Y": "y", "L": "M", "k": "H", "K": "H", "h": "H", "Z": "z", "X": "z"}
    fields = {same.get(name[0], name[0]): value for name, value in found.groupdict().items()}
    for name in found.groupdict():
        if name[0] in "hk":  # these clocks count from 1
            fields["H"] = str(int(fields["H"]) % (12 if name[0] == "h" else 24))
    return _moment(fields)


def pattern_fault(pattern: str) -> str | None:
    """Why Java would refuse the pattern, if it would."""
    for part in re.finditer(PATTERN_PART, pattern):
        if part[0] == "'":
            return "has a quote that is never closed"
        if part[1] and part[1] not in NUMBER_LETTERS and part[1] not in TEXT_LETTERS:
            return f"has the unknown letter {part[1]}"
    return None


def pattern_order(pattern: str) -> DateOrder | None:
    return "dmy" if re.match(r"d+\W*M", pattern) else "mdy" if re.match(r"M+\W*d", pattern) else None


def is_clock(pattern: str | None) -> bool:
    """Whether ARFF's date pattern has no day in it, like HH:mm."""
    return bool(pattern and set(pattern) <= set("HhmsSa:. "))


def format_date(milliseconds: float) -> str:
    """ISO 8601 in UTC, without the parts that are zero."""
    moment = to_datetime(milliseconds)
    return moment.isoformat(timespec="milliseconds").removesuffix(".000").removesuffix("T00:00:00")


def coarsest_unit(dates: Floats) -> str:
    """Days, seconds or milliseconds, as numpy names them: the first that loses nothing."""
    return "ms" if (dates % 1000 > 0).any() else "s" if (dates % 86_400_000 > 0).any() else "D"


def to_datetime(milliseconds: float) -> datetime:
    first, last = ((edge.replace(tzinfo=UTC) - EPOCH) // MILLISECOND for edge in (datetime.min, datetime.max))
    return EPOCH.replace(tzinfo=None) + MILLISECOND * min(max(round(milliseconds), first), last)


@cache
def _usual_formats() -> list[re.Pattern[str]]:
    return [re.compile(day + TIME, re.IGNORECASE | re.ASCII) for day in USUAL]


@cache
def _java_pattern(pattern: str) -> re.Pattern[str]:
    parts = list(re.finditer(PATTERN_PART, pattern))
    numeric = [bool(p[1]) and p[1] in NUMBER_LETTERS and not (p[1] in "ML" and len(p[0]) > 2) for p in parts]
    pieces = []
    for at, part in enumerate(parts):
        if numeric[at]:  # the count of letters matters only where two numbers touch
            digits = f"{{{len(part[0])}}}" if any(numeric[at + 1 : at + 2]) else "{1,9}+"
            pieces.append(rf" *+(?P<{part[1]}{at}>\d{digits})")
        elif part[1]:
            pieces.append(f"(?P<{part[1]}{at}>(?>{TEXT_LETTERS[part[1]]}))")
        else:
            literal = (part[0][1:-1].replace("''", "'") or "'") if len(part[0]) > 1 else part[0]
            pieces.append(re.escape(literal))
    return re.compile("".join(pieces), re.IGNORECASE | re.ASCII)


def _moment(fields: dict[str, str]) -> float | None:
    """The instant that these fields, named by Java's letters, describe; None if there is no such instant."""
    year, hour, minute, second, millisecond = (int(fields.get(letter, 0)) for letter in "yHmsS")
    if len(fields.get("y", "")) == 2:
        year += 2000 if year <= LAST_SHORT_YEAR else 1900
    if "a" in fields and hour <= 12:
        hour = hour % 12 + 12 * (fields["a"].upper() == "PM")
    month = fields.get("M", "1").lower()
    try:
        day = date(year if "y" in fields else 1970, MONTHS.get(month) or int(month), int(fields.get("d", 1)))
        if "D" in fields:
            day = day.replace(month=1, day=1) + timedelta(int(fields["D"]) - 1)
        elif "week" in fields:
            day = date.fromisocalendar(year, int(fields["week"]), 1)
        elif "w" in fields and "d" not in fields:  # weeks start on Sunday, and the first holds 1 January
            day += timedelta(7 * (int(fields["w"]) - 1) - day.isoweekday() % 7 + int(fields.get("u", 0)) % 7)
        moment = datetime(day.year, day.month, day.day, hour, minute, second, 1000 * millisecond, UTC)
    except (ValueError, OverflowError):
        return None
    return float((moment - EPOCH) // MILLISECOND - 60_000 * _offset_minutes(fields.get("z", "Z").upper()))


def _offset_minutes(zone: str) -> int:
    if offset := re.search(r"([-+])(\d\d?):?(\d\d)?$", zone):
        return int(offset[1] + "1") * (60 * int(offset[2]) + int(offset[3] or 0))
    return 60 * ZONES[zone]
