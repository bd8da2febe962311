"""The condition on one branch: `outlook = sunny`, `70 < humidity ≤ 80`, or just `sunny` under its name."""

import math
import re
from itertools import islice
from typing import Literal, NamedTuple

from dtcli.data.schema import Attribute
from dtcli.io.values.spelling import narrow
from dtcli.learn.written.source import Mistake
from dtcli.learn.written.vocabulary import Terms, Vocabulary
from dtcli.messages import quoted, type_option
from dtcli.model.splits import ANY_NUMBER

Subject = int | Terms
MOST_TRIES = 16  # places at which one line is divided, so that no line takes long

_RELATION = re.compile(
    r"(?i)<>|[<>!=＜＞！＝][=＝]|[=<>＝＜＞≤≥≠≦≧⩽⩾∈∉]|(?<!\S)(?:is not|not in|in|is)(?![^\s{(\[])"
)
_SYNONYMS = {
    "=": ("==", "is"),
    "!=": ("≠", "<>", "is not"),
    "<=": ("≤", "≦", "⩽"),
    ">=": ("≥", "≧", "⩾"),
    "in": ("∈",),
    "not in": ("∉",),
}
_PLAIN = {synonym: sign for sign, synonyms in _SYNONYMS.items() for synonym in synonyms}
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ELSE = "else", "otherwise", "other", "others", "否则", "其他", "其它", "其余"
_MISSING = "missing", "?", "缺失"
_OR_MISSING = re.compile(r"(?i)\sor (is )?missing$")
_INTERVAL = re.compile(r"([(\[])(.+?)(?:, |;|,)(.+)([)\]])")
_INFINITY = re.compile(r"(?i)\s*[-+−]?(inf|infinity|∞)\s*")


class WrittenCondition(NamedTuple):
    """A nominal attribute's has `codes`. A number's admits what is above `low`, up to and with `high`."""

    subject: Subject | None  # None for `else`
    kind: Literal["among", "not among", "range", "missing", "else"]
    codes: frozenset[int] = frozenset()
    low: float = -math.inf
    high: float = math.inf
    is_set: bool = False  # even if it is one value, as `in {a} only` says
    takes_missing: bool = False  # it ends in `or missing`


def just_below(number: float) -> float:
    """`x < 80` is `x <= just_below(80)`."""
    return math.nextafter(number, -math.inf)


def read_condition(words: Vocabulary, text: str, subject: Subject | None) -> WrittenCondition:
    """`subject` is that of a heading above, whose name the condition may leave out."""
    try:
        return _read(words, text, subject)
    except Mistake:  # so `missing` is no value of the attribute
        if not (ending := _OR_MISSING.search(text)):
            raise
    return _read(words, text[: ending.start()].strip(), subject)._replace(takes_missing=True)


def _read(words: Vocabulary, text: str, subject: Subject | None) -> WrittenCondition:
    if isinstance(subject, int) and (code := words.find_value(subject, text)) is not None:
        return WrittenCondition(subject, "among", frozenset([code]))
    if text.casefold() in _ELSE:
        return WrittenCondition(None, "else")
    mistakes, relations = [], list(islice(_RELATION.finditer(text), MOST_TRIES))
    for relation in relations:  # names and values may hold signs too
        before, after = text[: relation.start()].strip(), text[relation.start() :]
        try:
            about = subject if subject is not None and not before else words.subject(before)
        except Mistake as mistake:
            mistakes.append(mistake)
            continue
        try:
            return _condition(words, about, after)
        except Mistake as mistake:
            mistakes.insert(0, mistake)
    if between := _between(words, text, relations):
        return between
    if subject is not None and not relations:
        return _condition(words, subject, "= " + text)
    name, *value = re.split("[:：为]", text, maxsplit=1)
    if value and not relations and words.columns.find(name) is not None:  # outlook: sunny
        return _condition(words, words.subject(name.strip()), "= " + value[0])
    if mistakes and (subject is not None or relations[0].start()):
        raise mistakes[0]
    raise Mistake(f"{quoted(text)} is no condition. Write NAME = VALUE, or NAME <= NUMBER.")


def _sign(relation: str) -> str:
    sign = narrow(relation).lower()
    return _PLAIN.get(sign, sign)


def _between(words: Vocabulary, text: str, relations: list[re.Match[str]]) -> WrittenCondition | None:
    """`70 < humidity <= 80`, or `humidity > 70 and humidity <= 80`."""
    if len(relations) != 2 or not all(_sign(it[0]) in _TURNED for it in relations):
        return None
    first, second = relations
    start, middle = text[: first.start()].strip(), text[first.end() : second.start()].strip()
    if len(halves := re.split(r"(?i)\sand\s|&&?|且", middle)) == 2:
        subject, sign, bound = words.subject(start), _sign(first[0]), halves[0]
        if words.subject(halves[1].strip()) != subject:
            raise Mistake("a branch tests one attribute. Put the second test on a line below, indented.")
    elif words.columns.find(middle) is not None:
        subject, sign, bound = words.subject(middle), _TURNED[_sign(first[0])], start
    else:
        return None
    one, other = (
        _condition(words, subject, f"{sign} {bound}"),
        _condition(words, subject, text[second.start() :]),
    )
    return one._replace(
        codes=one.codes & other.codes, low=max(one.low, other.low), high=min(one.high, other.high)
    )


def _condition(words: Vocabulary, subject: Subject, text: str) -> WrittenCondition:
    """`text` starts with a relation."""
    relation = _RELATION.match(text)
    assert relation
    sign, value = _sign(relation[0]), text[relation.end() :].strip()
    is_value = isinstance(subject, int) and words.find_value(subject, value) is not None
    if sign == "=" and narrow(value).lower() in _MISSING and (relation[0] == "is" or not is_value):
        return WrittenCondition(subject, "missing")
    if (sign, value) == ("=", "any other value") and not is_value:
        return WrittenCondition(subject, "else")
    attribute = (
        words.schema.attributes[subject] if isinstance(subject, int) else Attribute("the sum", "numeric")
    )
    if attribute.kind != "nominal":
        if (sign, value) == ("=", "known"):
            return WrittenCondition(subject, "range", high=ANY_NUMBER)
        return WrittenCondition(subject, "range", frozenset(), *_range(words, attribute, sign, value))
    assert isinstance(subject, int)
    if sign not in _TURNED:
        if is_set := sign == "in" and value.endswith("} only"):
            value = value.removesuffix(" only")
        codes = words.values(subject, value, set_first=sign.endswith("in"))
        return WrittenCondition(
            subject, "among" if sign in ("=", "in") else "not among", codes, is_set=is_set
        )
    for spelling in text, *(it + value for it in (sign, *_SYNONYMS.get(sign, ()))):
        if (code := words.find_value(subject, spelling)) is not None:  # savings <100, or age >=30 for ≥30
            return WrittenCondition(subject, "among", frozenset([code]))
    if not attribute.ordered:
        raise Mistake(f"the values of {quoted(attribute.name)} have no order. Use = or in, or see --ordinal.")
    cut = words.value(subject, value) + (sign in ("<=", ">"))
    return WrittenCondition(
        subject, "among", frozenset(range(cut) if "<" in sign else range(cut, len(attribute.values)))
    )


def _range(words: Vocabulary, attribute: Attribute, sign: str, text: str) -> tuple[float, float]:
    def cut(number: str, goes_below: bool) -> float:
        bound = words.number(attribute, number)
        return bound if goes_below else just_below(bound)

    if sign in _TURNED:
        bound = cut(text, sign in ("<=", ">"))
        return (-math.inf, bound) if "<" in sign else (bound, math.inf)
    if sign in ("=", "in") and (interval := _INTERVAL.fullmatch(narrow(text[:200]))):
        opening, low, high, closing = interval.groups()
        return (
            -math.inf if _INFINITY.fullmatch(low) else cut(low, opening == "("),
            math.inf if _INFINITY.fullmatch(high) else cut(high, closing == "]"),
        )
    labels = f", or make it labels with {type_option(attribute.name, 'nominal')}" if attribute.range else ""
    raise Mistake(f"{quoted(attribute.name)} is cut at a threshold. Use <= and >, or an interval{labels}.")
