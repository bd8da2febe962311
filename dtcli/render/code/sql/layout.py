"""A query's stages, in lines that a reviewer can read."""

import re
from collections.abc import Iterable

WIDTH = 120  # of a line, where it can be broken
# Users' text and remarks stay whole. Otherwise a line may be broken at these places, the best first.
_WHOLE = r"""'[^']*'|"[^"]*"|/\*.*?\*/|--[^\n]*"""
_BREAKS = r"(?<!CASE) (?=WHEN |ELSE )", r" (?=OR |AND |THEN |\+ )", r"(?<=,) (?='_+[,)] |[^'])"


def stage(name: str, remark: str, columns: Iterable[str], source: str) -> str:
    listing, end = packed(columns), f" FROM {source})"
    is_full = len(listing.rpartition("\n")[2] + end) > WIDTH
    return f"{name} AS (SELECT  -- {remark}\n{listing}" + (f"\n {end}" if is_full else end)


def materialized(definition: str) -> str:
    return re.sub(r"^(\w+ AS) \(", r"\1 MATERIALIZED (", definition)


def packed(columns: Iterable[str]) -> str:
    """Short ones share a line."""
    lines: list[str] = []
    for column in columns:
        if lines and len(lines[-1]) + len(column) + 2 < WIDTH and "\n" not in lines[-1] + column:
            lines[-1] += f", {column}"
        else:
            lines.append(wrapped(column, "  "))
    return ",\n".join(lines)


def wrapped(code: str, indent: str = "") -> str:
    """In lines of about WIDTH."""
    masked = re.sub(_WHOLE, lambda it: it[0][0] + "_" * (len(it[0]) - 1), code)
    lines, start = [], 0
    for line in masked.split("\n"):
        end, margin = start + len(line), indent
        while (room := WIDTH - len(margin)) < end - start and (
            place := _break(masked[start : start + 2 * room], room)
        ):
            lines.append(margin + code[start : start + place])
            start, margin = start + place + 1, indent + " " * (len(line) - len(line.lstrip()) + 4)
        lines.append(margin + code[start:end])
        start = end + 1
    return "\n".join(lines)


def _break(text: str, room: int) -> int:
    """The best place that leaves the line well filled, or else the last that fits. 0 if there is none."""
    text = text.partition("\n")[0]
    kinds = [[it.start() for it in re.finditer(kind, text) if text[: it.start()].strip()] for kind in _BREAKS]
    fitting = [max((at for at in places if at <= room), default=0) for places in kinds]
    beyond = min((at for places in kinds for at in places), default=0)
    return next((at for at in fitting if at > 0.6 * room), max(fitting) or beyond)
