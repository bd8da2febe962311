"""Tables of figures that never lose a character: columns that don't fit continue in another block below."""

import math
from collections.abc import Iterator, Sequence

from rich.cells import chop_cells

from dtcli.render.screen import Screen, Span, width_of

Row = Sequence[Span]


def grid(
    screen: Screen, header: Sequence[str], body: Sequence[Row], footer: Row = (), gap: int = 2
) -> Iterator[str]:
    """The first column names the rows, and is repeated in each block. The others are aligned right."""
    head = [Span(title, "bold") for title in header]
    sections = [[head], body, *([[footer]] if footer else [])]
    rows = [row for section in sections for row in section]
    widths = [max(width_of(cell.text) for cell in column) for column in zip(*rows, strict=True)]
    room = screen.width - sum(widths[1:]) - gap * (len(widths) - 1)
    names = min(widths[0], max(room, screen.width // 2, 8))

    for number, block in enumerate(_blocks([width + gap for width in widths], screen.width - names)):
        if number:
            yield ""
        rule = screen.paint(screen.signs("─") * (names + sum(widths[at] + gap for at in block)), "dim")
        for section in sections:
            if section is not sections[0]:
                yield rule
            for row in section:
                name, style = row[0]
                first, *rest = [name] if width_of(name) <= names else chop_cells(name, names)
                cells = (
                    " " * (widths[at] + gap - width_of(row[at].text)) + screen.paint(*row[at]) for at in block
                )
                yield (screen.paint(first, style) + " " * (names - width_of(first)) + "".join(cells)).rstrip()
                yield from (screen.paint(piece, style) for piece in rest)


def _blocks(widths: list[int], room: int) -> list[list[int]]:
    """The columns after the first, in the fewest blocks that fit in `room`, as even as may be."""

    def filled(most: int) -> list[list[int]]:
        blocks: list[list[int]] = []
        used = 0
        for at in range(1, len(widths)):
            if not blocks or used + widths[at] > room or len(blocks[-1]) == most:
                blocks.append([])
                used = 0
            blocks[-1].append(at)
            used += widths[at]
        return blocks

    tight = filled(len(widths))
    return min(filled(math.ceil((len(widths) - 1) / len(tight))), tight, key=len)
