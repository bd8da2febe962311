"""What every result does: give its JSON, print, and go into a file. Loads no numpy."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from dtcli import shell
from dtcli.api.arguments import DEPTH, DETAILS, MARKUP_FORMATS, SHOW_MISSING, TABLE_FORMATS
from dtcli.api.files import FilePath, check_format, format_of
from dtcli.api.wording import as_keywords, by_command, in_keywords
from dtcli.errors import SettingsError
from dtcli.messages import suggestion
from dtcli.options.table import Option
from dtcli.render.code.options import SQL_OPTIONS, Query
from dtcli.render.terminal.screen import Screen
from dtcli.render.text import printable
from dtcli.runtime.files import write_lines

if TYPE_CHECKING:
    from dtcli.render.reports.document import Block

FILE_WIDTH = 10_000  # a file has no edge to fold at


class Display(NamedTuple):
    """How a result is to be shown."""

    form: str
    depth: int | None = None
    show_missing: bool = False
    fold: bool = False  # a big tree may be cut down for reading
    details: bool = False
    query: Query = Query()

    @classmethod
    def of(
        cls,
        form: str,
        depth: int | None = None,
        show_missing: bool = False,
        details: bool = False,
        **unknown: Any,
    ) -> "Display":
        query = Query.taken_from(unknown)
        query.check(form)
        if name := next(iter(unknown), None):
            known = ["form", DEPTH.name, SHOW_MISSING.name, DETAILS.name, *(it.name for it in SQL_OPTIONS)]
            raise SettingsError(
                f"There is no option {name!r} for showing a result. {suggestion(name, known)}"
            )
        shown = cls(form, DEPTH.given(depth), SHOW_MISSING.given(show_missing))
        return shown._replace(details=DETAILS.given(details), query=query)


Stated = Sequence[tuple[Option, Any]]  # options, each with its value


class Scheme(NamedTuple):
    """What it takes to repeat a result."""

    files: Mapping[str, str]  # by their use: model, data, test or validation
    options: Stated = ()  # those that differ from the defaults, but for the seed
    seed: int | None = None  # None where nothing is drawn at random
    trained_with: Stated | None = None  # a saved model's options, if it records them

    @property
    def line(self) -> str:
        """Data: iris.arff. Options: --min-leaf 5. Seed: 1."""
        parts = {use.capitalize(): name for use, name in self.files.items()}
        if self.trained_with is not None:
            parts["Model"] += f", trained with {in_words(self.trained_with)}"
        if self.options or "model" not in self.files:
            parts["Options"] = in_words(self.options)
        if self.seed is not None:
            parts["Seed"] = str(self.seed)
        return " ".join(f"{title}: {text}." for title, text in parts.items())

    def to_json(self) -> dict[str, Any]:
        import orjson

        figures = {**self.files, "options": {it.name: value for it, value in self.options}, "seed": self.seed}
        if self.trained_with is not None:
            figures["trained_with"] = {it.name: value for it, value in self.trained_with}
        return dict(orjson.loads(orjson.dumps(figures)))  # with lists for tuples


def flags_for(options: Iterable[tuple[Option, Any]]) -> list[str]:
    """The words to type on the command line."""
    return [word for it, value in options for word in it.words(value)]


def in_words(options: Stated) -> str:
    """As the caller would give them."""
    if not options:
        return "the defaults"
    if by_command.get():
        return shell.join(flags_for(options))
    return ", ".join(f"{it.name}={value!r}" for it, value in options)


class Result:
    """A subclass gives `to_json` and `document`, and gains every way of showing them."""

    formats: Sequence[str] = TABLE_FORMATS  # the usual one first
    any_suffix: str | None = "json"  # the format of a file whose name asks for none
    data: str  # the name of what was read
    options: Mapping[str, Any]  # those for learning that the caller gave
    scheme: Scheme | None = None  # ends its report

    def to_json(self) -> dict[str, Any]:
        """What the command prints with `--format json`."""
        raise NotImplementedError

    def document(self, display: Display) -> "Iterable[Block]":
        raise NotImplementedError

    def check(self, display: Display) -> None:
        """Refuse a display that this result doesn't have."""
        if display.form in MARKUP_FORMATS and display.form not in self.formats:
            raise SettingsError(f"--format {display.form} is for a report with tables, and this has none.")
        check_format(display.form, self.formats)

    def lines(self, display: Display, screen: Screen) -> Iterable[str]:
        if display.form == "json":
            return json_lines(self.to_json())
        from dtcli.render.reports.document import Prose, Remark, document_lines

        blocks = (
            it._replace(text=as_keywords(it.text)) if isinstance(it, Prose | Remark) else it
            for it in self.document(display)
        )
        ending = [Prose(self.scheme.line)] if self.scheme and display.form != "weka" else []
        return document_lines(chain(blocks, ending), display.form, screen)

    def write(self, path: Path, display: Display) -> None:
        write_lines(path, self.lines(display, Screen(FILE_WIDTH)))

    @in_keywords
    def export(self, form: str | None = None, depth: int | None = None, **display: Any) -> str:
        """The text that the command prints in this format."""
        self.check(shown := Display.of(form or self.formats[0], depth, **display))
        return "\n".join(self.lines(shown, Screen()))

    @in_keywords
    def save(self, path: FilePath, form: str | None = None, **display: Any) -> None:
        """Write the format that the suffix names. A tree takes `depth`, `show_missing` and `details`."""
        form = format_of(path := Path(path), self.formats, form, self.any_suffix)
        self.check(shown := Display.of(form, **display))
        self.write(path, shown)

    def _for_reading(self, screen: Screen) -> Iterable[str]:
        return self.lines(Display(self.formats[0], fold=True), screen)

    def __repr__(self) -> str:
        return "\n".join(self._for_reading(Screen()))

    def __rich_console__(self, _console: Any, _options: Any) -> Iterable[Any]:
        from dtcli.render.terminal.renderable import Lines

        yield Lines(self._for_reading)


class DictResult(Result, dict[str, Any]):
    """A result that is also the dict of its JSON."""

    def __init__(
        self, figures: Mapping[str, Any], report: Callable[[], Any], data: str, options: Any, scheme: Scheme
    ) -> None:
        super().__init__({key: it.tolist() if hasattr(it, "tolist") else it for key, it in figures.items()})
        self["scheme"] = scheme.to_json()
        self._report, self.data, self.options, self.scheme = report, data, options, scheme

    def to_json(self) -> dict[str, Any]:
        return dict(self)

    def document(self, display: Display) -> "Iterable[Block]":
        return list(self._report())


def json_lines(figures: dict[str, Any]) -> list[str]:
    """With null for NaN."""
    import orjson

    text = orjson.dumps(figures, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY).decode()
    return [printable(line) for line in text.split("\n")]
