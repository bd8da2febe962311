"""A report as headings, prose, formulas and tables. Its text is plain: each format escapes it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from dtcli.data.table import Floats
from dtcli.render.terminal.screen import Screen

MARKUP = {"markdown": "markdown", "latex": "latex", "csv": "spreadsheet", "html": "html"}  # and their modules
PAPER = Screen(88, terminal=True)  # what verbatim lines have room for in those


class Worded(str):
    """A figure whose text is more than a number, such as 3.2 ms. A spreadsheet gets the `number`."""

    number: float


def worded(text: str, number: float) -> Worded:
    cell = Worded(text)
    cell.number = float(number)
    return cell


class Heading(NamedTuple):
    text: str
    level: int = 2
    ruled: bool = True  # in a terminal


class Prose(NamedTuple):
    text: str
    formulas: Sequence[str] = ()  # the parts of the text that are maths, in order


class Remark(NamedTuple):
    """A quiet sentence about the block before it."""

    text: str


class Headline(NamedTuple):
    """A result on one line. It holds no text from the data."""

    name: str
    text: str
    figures: Sequence[tuple[str, str]] = ()  # those in the text, each with a name, for a spreadsheet


SummaryRow = tuple[str, str, str]  # a name, a number and a remark


class Summary(NamedTuple):
    """It holds no text from the data."""

    rows: Sequence[SummaryRow]


class Formulas(NamedTuple):
    """Each is a name, then the expressions that equal it."""

    equations: Sequence[Sequence[str]]


class Figures(NamedTuple):
    """A table whose first column names the rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Collection[int] = ()  # the columns after the first that are aligned left
    marked: Collection[int] = ()  # rows
    footer: Sequence[str] = ()
    caption: str = ""
    ends_in_prose: bool = False  # the last column's cells may take several lines
    numbers: Mapping[str, Sequence[float | None]] | None = None  # more columns, for a spreadsheet alone


class ConfusionMatrix(NamedTuple):
    classes: Sequence[str]
    weights: Floats  # by actual and predicted class
    caption: str = ""


class Verbatim(NamedTuple):
    """Lines that keep their layout, such as a tree's outline or a command."""

    lines: Callable[[Screen], Iterable[str]]


class Image(NamedTuple):
    title: str
    png: Callable[[], bytes]  # may be called more than once
    otherwise: Verbatim | Remark | None = None  # for the formats that hold no pictures

    def address(self) -> str:
        """A URL that holds the whole picture."""
        from base64 import b64encode

        return f"data:image/png;base64,{b64encode(self.png()).decode()}"


Block = (
    Heading | Prose | Remark | Headline | Summary | Formulas | Figures | ConfusionMatrix | Verbatim | Image
)
Document = list[Block]


def document_lines(blocks: Iterable[Block], form: str, screen: Screen) -> Iterator[str]:
    """Any `form` but those of MARKUP is text for the `screen`."""
    if form in MARKUP:
        yield from import_module(f"dtcli.render.reports.markup.{MARKUP[form]}").lines(blocks)
    else:
        yield from import_module("dtcli.render.terminal.blocks").lines(blocks, screen)
