"""A document's blocks, set for a terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from dtcli.render.reports import document
from dtcli.render.terminal.grid import grid
from dtcli.render.terminal.matrix import matrix_lines
from dtcli.render.terminal.screen import Screen, Span, padded, width_of

LEAST_NAMES = 20  # columns for the rows' names, which wrap
LONGEST_RULE = 78  # under the header of a table that ends in prose
ASCII_MATHS = str.maketrans({"×": "*", "²": "^2"})


def lines(blocks: Iterable[document.Block], screen: Screen) -> Iterator[str]:
    for number, block in enumerate(blocks):
        if number and not isinstance(block, document.Remark):
            yield ""
        yield from _block_lines(block, screen)


def _block_lines(block: document.Block, screen: Screen) -> Iterable[str]:
    match block:
        case document.Heading(text, level, ruled):
            lines = list(screen.paragraph(text))
            rule = screen.paint(("=" if level == 1 else "-") * max(map(width_of, lines)), "dim")
            bold = [screen.paint(line, "bold") for line in lines]
            return [*bold, rule] if ruled else bold
        case document.Prose(text):
            return screen.paragraph(text)
        case document.Remark(text):
            return screen.paragraph(text, "dim")
        case document.Headline(name, text):
            return [f"{screen.paint(name + ':', 'bold')} {screen.signs(text)}"]
        case document.Summary(rows):
            return _summary(rows, screen)
        case document.Formulas(equations):
            return _equation_lines(equations, screen)
        case document.Figures():
            table = _listing if block.ends_in_prose else _table
            return _captioned(block.caption, table(block, screen), screen)
        case document.ConfusionMatrix(classes, weights, caption):
            return _captioned(caption, matrix_lines(classes, weights, screen), screen)
        case document.Verbatim():
            return block.lines(screen)
        case document.Image():
            return _block_lines(block.otherwise, screen) if block.otherwise else []


def _captioned(caption: str, lines: Iterable[str], screen: Screen) -> Iterator[str]:
    if caption:
        yield from screen.paragraph(caption, "bold underline")
    yield from lines


def _summary(rows: Sequence[document.SummaryRow], screen: Screen) -> Iterator[str]:
    names, figures = (max(len(row[column]) for row in rows) for column in (0, 1))
    for number, (name, figure, remark) in enumerate(rows):
        lead = Span(f"{screen.signs(name):<{names}}  {figure:>{figures}}  ", "" if number else "bold")
        words = [Span(f"{word} ", "dim") for word in remark.split()]
        yield from screen.wrap(words, lead, Span(" " * len(lead.text)))


def _equation_lines(equations: Sequence[Sequence[str]], screen: Screen) -> Iterator[str]:
    """One that is too long for a line has each expression on its own, broken between terms."""
    signs = {} if screen.unicode else ASCII_MATHS
    widest = max(width_of(name) for name, *_ in equations)
    for name, *expressions in equations:
        lead, indent = "  " + padded(name, widest), " " * (widest + 2)
        steps = [f" = {text}".translate(signs) for text in dict.fromkeys(expressions)]
        if width_of(lead + "".join(steps)) <= screen.width:
            yield lead + "".join(steps)
            continue
        for step in steps:
            terms = [Span(term) for term in re.split(r"(?= [-+] )", step)]
            yield from screen.wrap(terms, Span(lead), Span(indent + "   "))
            lead = indent


def _table(table: document.Figures, screen: Screen) -> Iterator[str]:
    text, span = cache(screen.text), cache(Span)  # a long table has few distinct figures
    columns = [[*map(text, column)] for column in zip(table.header, *table.rows, strict=True)]
    widths = [max(map(width_of, {*column})) for column in columns]
    for at in table.words:
        columns[at] = [padded(cell, widths[at]) for cell in columns[at]]
    narrow = Screen(max(screen.width - sum(widths[1:]) - 2 * len(widths[1:]), LEAST_NAMES))
    header, *rows = zip(*columns, strict=True)
    body, blanks = [], [Span("")] * (len(header) - 1)
    for number, (name, *others) in enumerate(rows):
        style, lines = "bold" if number in table.marked else "", [name]
        if width_of(name) > narrow.width:
            lines = list(narrow.wrap(_pieces(name, narrow.width - 2), later=Span("  ")))
        body.append([span(cell, style) for cell in (lines[0], *others)])
        body += [[span(line, style), *blanks] for line in lines[1:]]
    return grid(screen, header, body, [Span(text(cell)) for cell in table.footer])


def _listing(table: document.Figures, screen: Screen) -> Iterator[str]:
    """The last column wraps, and a long name gets a line to itself."""
    rows = [[*map(screen.text, row)] for row in (table.header, *table.rows)]
    names, *widths, _ = (max(map(width_of, column)) for column in zip(*rows, strict=True))
    names = min(names, screen.width // 3)
    for number, (name, *cells, prose) in enumerate(rows):
        if width_of(name) > names:
            yield from screen.paragraph(name)
            name = ""
        lead = padded(name, names) + "  "
        for at, (cell, width) in enumerate(zip(cells, widths, strict=True), 1):
            lead += padded(cell, width, right=at not in table.words) + "  "
        if number:
            indent = width_of(lead)
            yield from screen.wrap(_pieces(prose, screen.width - indent), Span(lead), Span(" " * indent))
        else:
            yield screen.paint(lead + prose, "bold")
            yield screen.rule(min(screen.width, LONGEST_RULE))


def _pieces(text: str, room: int) -> list[Span]:
    """Between which a line may break: after commas, or failing that between words or their parts."""
    return [piece for phrase in re.split("(?<=, )", text) for piece in _phrase_pieces(phrase, room)]


@lru_cache(4096)
def _phrase_pieces(phrase: str, room: int) -> list[Span]:
    return [*map(Span, [phrase] if width_of(phrase) <= room else re.split(r"(?<=[ _/])|(?<=\w-)", phrase))]
