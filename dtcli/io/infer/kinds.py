"""Deciding what a column is, from all of its distinct texts and how often each occurs."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import islice
from typing import Literal

from dtcli.io.values.dates import is_date
from dtcli.io.values.numbers import PLAIN, POWERS, is_number, parse_amount
from dtcli.io.values.spelling import (
    LIKELY_MISSING,
    MISSING_WORDS,
    SPREADSHEET_ERRORS,
    USUAL_MISSING,
    case_groups,
    is_slip,
    label_key,
    without_zero_decimals,
)
from dtcli.io.values.times import is_time, may_be_other_units
from dtcli.messages import argument, type_option

FEW_CLASSES, MANY_CLASSES, MOST_WHOLE_CLASSES = 5, 20, 100
WITH_UNIT = r"-?\d[\d.,]* ?([^\d.,]{1,8})"
SEASON = r"\d{4}[-/]W?\d\d"  # 2011-12 is no month beside 2012-13, nor 2019-W01 ISO's beside 2019-W00
GRADE = r"\d\d?[kKM]"
FEW_GRADES = 7  # up to so many values such as 4K and 8K are labels, if they repeat


def guess_kind(
    counts: dict[str, int], is_class: bool = False
) -> Literal["numeric", "date", "time", "nominal", "mixed"]:
    """Numbers and dates may include a few slips, which reading reports. Mixed labels are mostly numbers."""
    known = {text: count for text, count in counts.items() if text.lower() not in MISSING_WORDS}
    if not known:
        return "numeric" if all(text.lower() in USUAL_MISSING for text in counts) else "nominal"
    if are_codes(known):
        return "nominal"
    total = sum(known.values())
    numbers = _cells_that_fit(known, total, is_number)
    if _explains(numbers, total):
        return "numeric"
    if _explains(_cells_that_fit(known, total, is_date), total):
        return (
            "nominal" if any(re.fullmatch(SEASON, text) and not is_date(text) for text in known) else "date"
        )
    times = _cells_that_fit(known, total, is_time)
    are_times = sum(times) == total or (len(times) > FEW_GRADES and _explains(times, total))
    if are_times and not may_be_other_units(known):
        return "time"
    are_few = len(known) <= FEW_GRADES and (len(known) < 3 or 2 * len(known) <= total)
    are_grades = are_few and (
        is_class or all(re.fullmatch(GRADE, text) for text in known if text[-1] in POWERS)
    )
    if not are_grades and all(parse_amount(text, ".") is not None for text in known):
        return "numeric"
    return "mixed" if 2 * sum(numbers) > total else "nominal"


def _cells_that_fit(counts: dict[str, int], total: int, fits: Callable[[str], bool]) -> list[int]:
    """The count of each text that fits; or nothing, as soon as most of the cells are known not to."""
    fitting, misfits = [], 0
    for text, count in counts.items():
        if fits(text):
            fitting.append(count)
            continue
        misfits += count
        if 2 * misfits > total or (not fitting and count == 1 and misfits > 1000):
            return []
    return fitting


def _explains(fitting: list[int], total: int) -> bool:
    """Whether the cells that don't fit are few enough to be slips. In 2, 4, more, 4, more they aren't."""
    strays = total - sum(fitting)
    return strays == 0 or (strays == 1 and total > 2) or strays <= total * (0.2 if len(fitting) > 8 else 0.01)


def why_not_numbers(name: str, kind: str, texts: Collection[str]) -> str | None:
    """Why a column that someone may have meant as numbers was guessed to be labels, and the remedy."""
    retype = type_option(name, "numeric")
    if kind == "mixed":
        words = [text for text in texts if not is_number(text) and text.lower() not in MISSING_WORDS]
        remedy = " ".join([retype, *(f"--na {argument(word)}" for word in words)])
        advice = (
            f"{remedy} reads the text as missing" if len(words) < 4 else "correct the text to have numbers"
        )
        return f"it mixes numbers with text ({advice})"
    if kind != "nominal":
        return None
    if are_codes(texts):
        return f"as numbers they would lose digits (see {retype})"
    units = [match[1] if (match := re.fullmatch(WITH_UNIT, text)) else None for text in islice(texts, 50)]
    has_unit = len(units) > FEW_GRADES and len(set(units)) == 1 and units[0]
    return "its numbers carry a unit (remove it to have numbers)" if has_unit else None


def are_codes(texts: Collection[str]) -> bool:
    """Digits that a number would lose: leading zeros, as in 01270 and 12700, or more than a float holds."""
    if not all(map(str.isdecimal, texts)):
        return False
    if any(len(text) > 16 or (len(text) == 16 and int(text) > 2**53) for text in texts):
        return True
    padded = [len(text) > 1 and text[0] == "0" for text in texts]
    return any(padded) and (all(padded) or len(set(map(len, texts))) == 1)


def are_whole_labels(counts: dict[str, int], may_be_quantity: bool) -> bool:
    """Whether a class of numbers is a set of labels. If a quantity will do, many labels must run 1, 2, 3."""
    known = {text: count for text, count in counts.items() if text.lower() not in MISSING_WORDS}
    if len(known) > 2 * MOST_WHOLE_CLASSES:
        return False
    texts = [without_zero_decimals(text) for text in known]
    if not all(map(PLAIN.fullmatch, texts)):
        return False
    values = set(map(float, texts))
    numbered = {*range(len(values))}, {*range(1, len(values) + 1)}
    if may_be_quantity and len(values) > MANY_CLASSES and values not in numbered:
        return False
    few = min(max(FEW_CLASSES, sum(known.values()) // 2), MOST_WHOLE_CLASSES)
    return len(values) <= few and all(value.is_integer() for value in values)


def missing_among_labels(
    columns: Sequence[Collection[str]], among_numbers: set[str], has_empty: bool
) -> set[str]:
    """The words that mark missing values in a file's columns of labels.

    NA may be North America. It is missing if the file's numbers use it so, or if it stands in several columns
    of a file that has no other way to mark one.
    """
    found = Counter(
        text for texts in columns for text in texts if len(text) < 8 and text.lower() in MISSING_WORDS
    )
    return {
        word
        for word, count in found.items()
        if word in among_numbers
        or word.lower() in SPREADSHEET_ERRORS
        or (word.lower() in LIKELY_MISSING and count > 1 and not has_empty and not among_numbers)
        or word == "NaN"
    }


def merge_spellings(counts: dict[str, int], keep_case: bool) -> tuple[dict[str, str], bool]:
    """The label that each stray spelling stands for, and whether letter case means nothing in the column."""
    groups = [] if keep_case else case_groups(counts)
    ignore_case = not keep_case and all(is_slip(group, counts) for group in groups)
    usual: dict[str, str] = {}
    merged = {}
    for label in sorted(counts, key=lambda label: -counts[label]):
        key = label if keep_case and not label.endswith("0") else label_key(label, ignore_case)
        if usual.setdefault(key, label) != label:
            merged[label] = usual[key]
    return merged, ignore_case
