"""The tree in Graphviz's language."""

from collections.abc import Iterator
from functools import lru_cache

from dtcli.model.tree_model import TreeModel
from dtcli.render.pictures.cards import cards, legend
from dtcli.render.pictures.palette import LINE, PAPER, ink_on, tint
from dtcli.render.pictures.shapes import wrapped

MOST_LEAVES_ABREAST = 12  # a bigger tree grows from left to right
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def dot_lines(model: TreeModel, depth: int | None = None, details: bool = False) -> Iterator[str]:
    shown = list(cards(model, depth, details))
    ends = sum(card.folded or card.colour is not None for card in shown)
    direction = "LR" if ends > MOST_LEAVES_ABREAST else "TB"
    title, key = legend(model)
    yield "digraph tree {"
    yield f"  graph [label={_label(title)}, labelloc=t, rankdir={direction}];"
    yield "  graph [fontname=Helvetica, ordering=out];"
    yield f'  node [fontname=Helvetica, shape=box, style=filled, color="{LINE}", fillcolor="{PAPER}"];'
    yield f'  edge [fontname=Helvetica, color="{LINE}"];'
    for card in shown:
        look = ", style=dashed" if card.folded else ""
        if card.colour:
            look = f', style="rounded,filled", color="{card.colour}", fillcolor="{tint(card.colour)}"'
        if card.fill:
            style = "rounded,filled" if card.colour else "dashed,filled" if card.folded else "filled"
            look = f', style="{style}", fillcolor="{card.fill}", fontcolor="{ink_on(card.fill)}"'
        yield f"  n{card.node} [label={_label(card.title, card.note, *card.details)}{look}];"
        if card.parent >= 0:
            yield f"  n{shown[card.parent].node} -> n{card.node} [label={_label(f' {card.edge} ')}];"
    if shown[0].fill:
        cells = (f'<td bgcolor="{fill}"><font color="{ink_on(fill)}">{it}</font></td>' for it, fill in key)
        table = f'<table border="0" cellspacing="0" cellpadding="4"><tr>{"".join(cells)}</tr></table>'
        yield f"  key [shape=plain, label=<{table}>];"
    yield "}"


@lru_cache(4096)
def _label(*texts: str) -> str:
    lines = [line.translate(ESCAPES) for text in "\n".join(texts).split("\n") for line in wrapped(text, 40)]
    # Graphviz refuses a string of more than 16 kB, but joins shorter ones.
    pieces = ["\\n".join(lines[start : start + 50]) for start in range(0, len(lines), 50)]
    return '"' + '\\n" + "'.join(pieces) + '"'
