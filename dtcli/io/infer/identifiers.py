"""Columns that name a row, or the person or thing that several rows belong to. They are no attributes."""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np

from dtcli.data.schema import Attribute
from dtcli.data.table import MISSING_CODE, Column, Floats, Ints
from dtcli.runtime import scratch

# Names that may be an id's, as words in lower case
LAST_WORDS = "id", "uid", "uuid", "key", "pk", "no", "nr", "idx"
WHOLE_NAMES = "#", "index", "number", "obs"
ROW_WORDS, ROW_ENDS = "row record serial case sample line id", ("", "num", "number", "name", "names")
OWNERS = "user customer client patient student employee passenger person item order product"
CHINESE_IDS = "编号", "序号", "学号", "工号", "編號", "序號"
PEOPLE = {"patient", "subj", "participant", "respondent", "panelist", "volunteer", "pupil", "donor"}
PEOPLE |= {"患者", "病人", "受试者"}
# Numbered, these are individuals. In words, a subject may be Maths and a customer Retail.
NUMBERED = {"subject", "person", "user", "customer", "cust", "client", "student", "employee", "worker"}
NUMBERED |= {"speaker", "player", "animal", "mouse", "rat", "chick", "cow", "dog", "pig"}
# These may also be counts, as a family of 3 is.
COUNTED = {"pat", "member", "household", "family", "account", "device", "case", "child", "kid", "litter"}
COUNTED |= {"tree", "plant"}
INDIVIDUALS = PEOPLE | NUMBERED | COUNTED
ID_WORDS = "id", "no", "nr", "nbr", "num", "number", "code", "key", "#", "编号"
ID_NAMES = "id", "uid", "uuid", "pid", "mrn", "usubjid", "学号", "工号"
# These end as schid and empno do, but are words
WORD_ENDS = (
    "aid oid uid acid valid lipid rapid humid solid hybrid grid covid morbid pyramid ino ano ono yesno"
)
SHORT_WORDS = "bid", "kid", "lid", "mid", "arid"
# What many rows share without belonging together
ORDINARY_NAME = (
    r"(?i)type|categ|class|group|status|level|grade|state|region|country|city|zip|post|product|model|brand|dep"
    r"|diag|icd|year|month|week|day|hour|time|(?<![a-z])age|count|price|size|score|dose|年|月"
)
CODE = r"[^\W\d]{0,10}[-_ ]?\d+|[\da-fA-F-]{8,}"
FEW_IDS, MANY_IDS = 5, 20
MOST_ROWS_EACH = 30  # on average, for an id that its name doesn't give away
SAMPLE_ROWS = 5000


def is_identifier(attribute: Attribute, values: Column, is_first: bool) -> bool:
    if attribute.kind == "numeric":
        return is_row_counter(attribute.name, values, is_first)
    if attribute.kind != "nominal" or attribute.ordered or len(attribute.values) < 3:
        return False
    return are_identifiers(len(attribute.values), int(np.count_nonzero(values != MISSING_CODE)), len(values))


def are_identifiers(distinct: int, known: int, rows: int) -> bool:
    """Text that differs in every row; or that most rows have to themselves, as with names and tickets."""
    if known < MANY_IDS:
        return known >= 3 and 2 * known >= rows and distinct == known
    return distinct >= 0.6 * known and (distinct >= MANY_IDS or distinct >= 0.9 * known)


def is_row_counter(name: str, values: Floats, is_first: bool) -> bool:
    if len(values) < 3:
        return False
    if is_first and values[0] % 1 == 0 and values[-1] - values[0] == len(values) - 1:
        return bool((np.diff(values) == 1).all()) or is_row_counter(name, values, False)
    if (values[:100] % 1 > 0).any() or not looks_like_id(name):
        return False
    known = values[~np.isnan(values)]
    known.sort()
    whole = not any((known[block] % 1).any() for block in scratch.blocks(len(known)))
    distinct = (known[1:] > known[:-1]) | (known[1:] > 2**53)  # longer numbers can't be told apart as floats
    return whole and 2 * len(known) > len(values) and bool(distinct.all())


def repeating_id(
    attribute: Attribute, values: Column, is_first: bool, others: Iterable[Column]
) -> Ints | None:
    """A code for each row's individual, if the column is an id that repeats: by its name, or by its shape."""
    name, labels = attribute.name, attribute.values[:100]
    is_text = attribute.kind == "nominal"
    if attribute.kind in ("date", "time") or (is_text and len(labels) < FEW_IDS):
        return None
    if attribute.kind == "numeric" and (values[:100] % 1 > 0).any():
        return None
    are_codes = is_text and all(re.fullmatch(CODE, label) for label in labels)
    word = name.lower()
    if word in PEOPLE or _is_id_name(word):
        return _groups(values, FEW_IDS, len(values))
    is_individual = word in INDIVIDUALS
    if is_individual and (are_codes or not is_text):
        is_sure = are_codes or word in NUMBERED
        return _groups(values, FEW_IDS if is_sure else MANY_IDS, len(values))
    is_named = is_individual or looks_like_id(name)
    may_be_id = is_named or are_codes or (is_first and not is_text) or word.endswith("name")
    if not may_be_id:
        return None
    # An individual's rows stand together, or agree in what describes it, such as age and sex.
    sample = _groups(values[:SAMPLE_ROWS], MANY_IDS, MOST_ROWS_EACH)
    if sample is None or re.search(ORDINARY_NAME, name):
        return None
    in_runs = np.count_nonzero(np.diff(sample)) <= sample.max() + 1
    signs = int(in_runs) + (is_named or are_codes) + min(_count_constant(sample, others), 2)
    return _groups(values, MANY_IDS, MOST_ROWS_EACH) if signs >= (2 if is_named or is_text else 3) else None


def looks_like_id(name: str) -> bool:
    """Like order_no, or run together like schid. Such a name needs the values to bear it out."""
    last = re.split(r"[\W_]|(?<=[a-z])(?=[A-Z])", name)[-1].lower()
    is_word = last in SHORT_WORDS or last.endswith(tuple(WORD_ENDS.split()))
    if last == "id" or (len(last) > 2 and last.endswith(("id", "no")) and not is_word):
        return True
    words = _words(name.lower())
    joined = "".join(words) if words[0] else ""  # "# cases" is a count
    return (
        words[-1] in LAST_WORDS
        or words[0] == "id"
        or name.lower() in WHOLE_NAMES
        or any(joined.removeprefix(it) in ROW_ENDS for it in ROW_WORDS.split() if joined.startswith(it))
        or any(joined in (f"{it}id", f"{it}number") for it in OWNERS.split())
        or any(it in name for it in CHINESE_IDS)
    )


def _is_id_name(name: str) -> bool:
    """Like id, patient_no or Study Subject ID, in lower case."""
    name = name.removesuffix(".")
    owners = (name.removesuffix(it) for it in ID_WORDS if name.endswith(it))
    last_words = {word for owner in owners for word in [*filter(None, _words(owner))][-1:]}
    return name in ID_NAMES or not last_words.isdisjoint([*INDIVIDUALS, "用户", "客户"])


def _words(name: str) -> list[str]:
    return re.split(r"[\W_]", name.removesuffix("."))


def _groups(values: Column, fewest: int, most_rows_each: int) -> Ints | None:
    """`values` are numbers, codes of labels, or fingerprints."""
    kind = values.dtype.kind
    known = ~np.isnan(values) if kind == "f" else values != (0 if kind == "u" else MISSING_CODE)
    distinct, codes = np.unique(values[known], return_inverse=True)
    if len(distinct) < fewest or not len(distinct) < len(codes) <= most_rows_each * len(distinct):
        return None
    groups = scratch.full(len(values), MISSING_CODE, np.int32)
    groups[known] = codes
    return groups


def _count_constant(groups: Ints, columns: Iterable[Column]) -> int:
    """How many columns vary between the groups, but never inside one."""
    order = np.argsort(groups, kind="stable")
    order = order[groups[order] != MISSING_CODE]
    inside, count = np.diff(groups[order]) == 0, 0
    if np.count_nonzero(inside) < MANY_IDS:
        return 0
    for column in islice(columns, 100):
        changes = np.abs(np.diff(column[order])) > 0
        count += bool(not changes[inside].any() and changes[~inside].mean() > 0.2)
    return count
