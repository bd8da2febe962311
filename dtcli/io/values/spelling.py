"""How people write missing values, labels and names, and which cells a spreadsheet would run."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence

ALWAYS_MISSING = frozenset(["", "?", "？"])
SPREADSHEET_ERRORS = frozenset(
    ["#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "<na>", "\\n"]
)
LIKELY_MISSING = frozenset(["na", "n/a", "nan", "null"])
USUAL_MISSING = SPREADSHEET_ERRORS | LIKELY_MISSING
# In lower case. Among numbers and dates these are always missing; among labels, only on evidence.
MISSING_WORDS = USUAL_MISSING | {"none", "nil", "nat", "n.a.", "missing", "-", "--", ".", "—", "–"}

FORMULA = r"(?s)'*\s*(?:[=@].|[-+](?![\d.,]*(?:[eE][-+]?\d+)?%?\Z|[-+/]*\Z))"
WHOLE_WITH_POINT = r"(-?\d+)\.0+"
WHOLE_WITH_COMMA = r"(-?\d+),00?"
QUOTED_BY_WEKA = r"'((?:[^'\\]|\\.)+)'"
GENOTYPE = r"(?:([a-z])\1[ /]?)+"
SHORT_WORDS = frozenset(["y", "n", "m", "f", "t", "no", "ok", "ja", "si", "on", "up"])
FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
RARE = 0.1  # the share of a label's cells up to which another spelling is a slip


def guard_formula(text: str) -> str:
    """The text, with an apostrophe before it if a spreadsheet would run it."""
    return "'" + text if re.match(FORMULA, text) else text


def unguard_formula(text: str) -> str:
    is_guarded = text.startswith("'") and re.match(FORMULA, text) and not re.fullmatch(r"'[-+][\d.]+'", text)
    return text[1:] if is_guarded else text


def tidy(text: str) -> str:
    """A cell of delimited text without what can't be seen or wasn't meant."""
    text = text.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\xa0", " ").strip("\u200b\ufeff "))
    return unguard_formula(text) if "'" in text else text


def narrow(text: str) -> str:
    """With ordinary digits, letters and punctuation for full-width ones."""
    return text if text.isascii() else text.translate(FULL_WIDTH)


def name_key(name: str) -> str:
    """Equal for column names that differ only in case, width or the spaces between words."""
    return re.sub(r"[\s_.-]+", "", unicodedata.normalize("NFKC", unquoted(tidy(name))).casefold())


def unquoted(text: str) -> str:
    """Without the single quotes and backslashes that Weka writes, even in CSV."""
    inside = re.fullmatch(QUOTED_BY_WEKA, text)
    return re.sub(r"\\(['\"%\\])", r"\1", inside[1]) if inside else text


def without_weka_quotes(texts: Sequence[str]) -> Sequence[str]:
    """The texts unquoted, if all have quotes, or just those that Weka would give them."""
    if not any(text.startswith("'") for text in texts):
        return texts
    bare = [unquoted(text) for text in texts]
    needs_quotes = re.compile(r"[ ,;\t'\"%\\{}]").search
    fits = all(
        (text != inside) == bool(needs_quotes(inside)) for text, inside in zip(texts, bare, strict=True)
    ) or all(text != inside for text, inside in zip(texts, bare, strict=True))
    return bare if fits else texts


def without_zero_decimals(text: str) -> str:
    """1 for 1,0, which is how a file with decimal commas writes 1.0."""
    return whole[1] if (whole := re.fullmatch(WHOLE_WITH_COMMA, text)) else text


def numeral_key(key: str) -> str:
    """7 for 007 and for 7,0: spreadsheets turn each into the other."""
    whole = without_zero_decimals(key)
    return (whole.lstrip("0") or "0") if whole.isdecimal() else whole


def label_key(label: str, ignore_case: bool) -> str:
    """Equal for spellings of one label, such as 1 and 1.0; with `ignore_case`, also Yes, yes and ｙｅｓ."""
    if whole := re.fullmatch(WHOLE_WITH_POINT, label):
        return whole[1]
    while label.startswith("'") and (inside := unquoted(label)) != label:
        label = inside
    if not ignore_case:
        return label.lower() if label.lower() in ("true", "false") else label
    plain = " ".join(narrow(label).split())
    return (plain[:-1] if plain.endswith(".") and plain[-2:-1].isalpha() else plain).casefold()


def case_groups(counts: Mapping[str, int]) -> list[list[str]]:
    """The sets of labels that differ only in letter case, each with its commonest spelling first."""
    groups = defaultdict(list)
    for label in counts:
        groups[label.casefold()].append(label)
    return [sorted(group, key=lambda label: -counts[label]) for group in groups.values() if len(group) > 1]


def is_slip(group: list[str], counts: Mapping[str, int]) -> bool:
    """Whether the spellings are plainly one label, like Yes and yes; not AA and Aa, or mW and MW."""
    word = group[0].casefold()
    if re.fullmatch(GENOTYPE, word):
        return False
    if sum(counts[label] for label in group[1:]) <= RARE * sum(counts[label] for label in group):
        return len(word) > 1 or word in SHORT_WORDS or counts[group[1]] == 1
    ordinary = word, word.upper(), word.title(), word.capitalize()
    is_word = sum(map(str.isalpha, word)) > 2 or word in SHORT_WORDS
    return is_word and all(label in ordinary or counts[label] == 1 for label in group[1:])
