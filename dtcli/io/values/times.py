"""Times of day and durations, as seconds. A time of day is the duration since midnight."""

import re
from collections.abc import Iterable

from dtcli.io.values.spelling import narrow

# Patterns stay text until they are first used, since compiling them would slow every start.
CLOCK = (
    r"(?i)(-)?(?:(-?\d{1,6}) days?,? \+?)?(\d{1,9}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?(?:([ap])\.?m\.?)?"
)
WHOLE_HOUR = r"(?i)(\d\d?)( ?[ap]\.?m\.?)"
AMOUNT = r"(\d{1,9}(?:\.\d+)?)"
ISO_DURATION = rf"P(?=.)(?:{AMOUNT}D)?(?:T(?=.)(?:{AMOUNT}H)?(?:{AMOUNT}M)?(?:{AMOUNT}S)?)?"
IN_WORDS = (
    rf"(?=\d)(?:{AMOUNT} ?(?:d|days?),? ?)?(?:{AMOUNT} ?(?:h|hrs?|hours?) ?)?"
    rf"(?:{AMOUNT} ?(?:m|mins?|minutes?) ?)?(?:{AMOUNT} ?(?:s|secs?|seconds?))?"
)
LONE_UNIT = r"[\d.]+ ?[dms分]"  # 5m may be metres, 5分 a score, and 1990s or 3d a label
CHINESE_UNITS = {"小时": "h", "分钟": "m", "点半": "h30m", "点": "h", "时": "h", "分": "m", "秒": "s"}
CHINESE_HALVES = {"上午": "am", "下午": "pm"}
DAY_SECONDS = 86_400
UNITS = DAY_SECONDS, 3600, 60, 1


def parse_time(text: str, minutes_first: bool = False) -> float | None:
    """8:25, 8:25:30.5, 8:25 pm, 36:00, 1 days 12:00:00, 1h 30m, 8h30, 8点30分 or PT1H30M; or None."""
    text = narrow(text)
    if text.isascii() and text.isidentifier() and not text.startswith("P"):
        return None  # the usual label needs no pattern
    if not text.isascii():
        if text[:2] in CHINESE_HALVES:
            text = text[2:].lstrip() + CHINESE_HALVES[text[:2]]
        for word, unit in CHINESE_UNITS.items():
            text = text.replace(word, unit)
    if ":" in text:
        text = text.removesuffix("Z")
    elif text[-3:-2] == "h" and text[-2:].isdecimal():
        text += "m"
    if hour := re.fullmatch(WHOLE_HOUR, text):
        text = f"{hour[1]}:00{hour[2]}"
    if not (clock := re.fullmatch(CLOCK, text)):
        if not (parts := re.fullmatch(ISO_DURATION, text) or re.fullmatch(IN_WORDS, text)):
            return None
        return sum(float(part or 0) * unit for part, unit in zip(parts.groups(), UNITS, strict=True))
    sign, days, hours, minutes, seconds, fraction, half = clock.groups()
    if seconds is None and not half and (fraction or minutes_first):
        hours, minutes, seconds = "0", hours, minutes
    if half and int(hours) > 12:
        return None
    hours = int(hours) % 12 + (12 if half in "pP" else 0) if half else int(hours)
    value = float(f"{3600 * hours + 60 * int(minutes) + int(seconds or 0)}.{(fraction or '.0')[1:]}")
    if days:  # as Python writes them, the sign belongs to the days alone
        return value + int(days) * (-86_400 if sign else 86_400)
    return -value if sign else value


def is_time(text: str) -> bool:
    return parse_time(text) is not None


def may_be_other_units(texts: Iterable[str]) -> bool:
    """Whether no time among the texts shows that 45m is minutes, as 1h30m does."""
    return all(re.fullmatch(LONE_UNIT, narrow(text)) for text in texts if is_time(text))


def has_minutes_first(texts: Iterable[str | None]) -> bool:
    """Whether 58:30 is minutes and seconds, as it is beside 1:02:10 or 58:30.5."""
    clocks = [clock for text in texts if text and (clock := re.fullmatch(CLOCK, text)) and not clock[7]]
    short = [clock for clock in clocks if clock[5] is None]
    hours = [int(clock[3]) for clock in clocks if clock[5]]
    if any(clock[6] for clock in short):
        return True
    return bool(short and hours) and max(int(clock[3]) for clock in short) > max(24, *hours)


def format_time(seconds: float, in_full: bool = False) -> str:
    """08:25 or 36:00:30.5. Unless `in_full`, seconds that are zero are left out."""
    whole, _, fraction = f"{abs(seconds):.9f}".partition(".")
    if len(shortest := repr(abs(float(seconds))).partition(".")[2]) < 9 and shortest.isdecimal():
        fraction = shortest
    minutes, second = divmod(int(whole), 60)
    text = f"{'-' if seconds < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{second:02}"
    if fraction := fraction.rstrip("0"):
        return f"{text}.{fraction}"
    return text if in_full else text.removesuffix(":00")
