"""What pruning did to a tree."""

from collections.abc import Iterator

from dtcli.render.grid import grid
from dtcli.render.screen import Screen, Span
from dtcli.render.text import amount, percent


def pruning_lines(
    before: dict[str, float], after: dict[str, float], data: str, screen: Screen
) -> Iterator[str]:
    """`before` and `after` are the tree's standings, and `data` names the file that pruned it."""
    sides = before, after
    body = [[key, *(amount(side[key]) for side in sides)] for key in ("leaves", "nodes", "depth")]
    for source, title in ("training", "training errors at the leaves"), ("data", f"errors on {data}"):
        if f"{source}_errors" in before:
            cells = (f"{amount(s[f'{source}_errors'])} ({percent(s[f'{source}_error_rate'])})" for s in sides)
            body.append([screen.text(title), *cells])
    return grid(screen, ["Pruning", "before", "after"], [list(map(Span, row)) for row in body])
