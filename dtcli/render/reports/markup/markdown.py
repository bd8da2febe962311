"""A document as Markdown, with the tables and maths that GitHub, Jupyter and pandoc read."""

import re
from collections.abc import Iterable, Iterator

from dtcli.render.reports import document
from dtcli.render.reports.markup.maths import aligned_rows, as_tex, pieces
from dtcli.render.reports.markup.tables import as_figures, is_text
from dtcli.render.text import printable

MARKUP = re.compile(r"[\\`*\[\]|~$#@^]|(?<!\w)_|_(?![^\W_])|<(?=[^\s=\d])|&(?=\S)|^[-+>]|:(?=//)")
ATTRIBUTES = re.compile(r"\{(?=[.-]|\w+=)")  # pandoc takes these off the end of a heading


def lines(blocks: Iterable[document.Block]) -> Iterator[str]:
    for number, block in enumerate(blocks):
        if number:
            yield ""
        yield from _block_lines(block)


def _block_lines(block: document.Block) -> Iterable[str]:
    match block:
        case document.Heading(text, level):
            return [f"{'#' * (level + 1)} " + ATTRIBUTES.sub(r"\\{", _escaped(text))]
        case document.Prose(text, formulas):
            line = "".join(
                f"${as_tex(it)}$" if maths else _escaped(it) for it, maths in pieces(text, formulas)
            )
            return [re.sub(r"^(\d+)([.)] )", r"\1\\\2", line)]  # or it would begin a list
        case document.Remark(text):
            return [_escaped(text)]
        case document.Headline(name, text):
            return [f"**{name}:** {_escaped(text)}"]
        case document.Formulas(equations):
            return ["$$", r"\begin{aligned}", *aligned_rows(equations), r"\end{aligned}", "$$"]
        case document.Verbatim():
            return _fenced(list(block.lines(document.PAPER)))
        case document.Image():
            return [f"![{_escaped(block.title)}]({block.address()})"]
        case _:
            return _table(as_figures(block))


def _fenced(code: list[str]) -> list[str]:
    fence = "`" + max(["``", *re.findall("`+", "\n".join(code))], key=len)
    return [fence, *code, fence]


def _table(table: document.Figures) -> Iterator[str]:
    if table.caption:
        yield from (f"**{_escaped(table.caption)}**", "")
    yield _row(map(_escaped, table.header))
    yield _row("---" if is_text(table, at) else "---:" for at in range(len(table.header)))
    for number, row in enumerate(filter(None, [*table.rows, table.footer])):
        cells = (_escaped(cell.strip()) for cell in row)
        yield _row(f"**{cell}**" if cell and number in table.marked else cell for cell in cells)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escaped(text: str) -> str:
    """Two dashes are kept apart, since pandoc would join them."""
    return MARKUP.sub(r"\\\g<0>", printable(text)).replace("--", r"-\-")
