"""The ways to print, draw and save a model."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from dtcli.api.arguments import IMAGE_FORMATS, TREE_FORMATS
from dtcli.api.files import FilePath, check_format, format_of
from dtcli.api.results import Display, Result
from dtcli.api.wording import as_keywords, in_keywords
from dtcli.errors import SettingsError
from dtcli.model import base
from dtcli.model.kinds import one_tree
from dtcli.render.formats import DRAWN_FORMATS, check_view, format_lines, suited, unsuited_option
from dtcli.render.terminal.screen import Screen
from dtcli.runtime.files import atomic_write

if TYPE_CHECKING:
    from dtcli.data.table import Table
    from dtcli.model.tree_model import TreeModel
    from dtcli.render.reports.document import Verbatim

NOTEBOOK_DEPTH, NOTEBOOK_LEAVES = 4, 60  # a tree with more leaves is drawn only so deep


class ShownModel(Result):
    """The half of `TrainedModel` that shows it."""

    learnt: base.Model
    formats = TREE_FORMATS
    _table: "Table | None" = None  # the rows of its histograms
    _rows_from = ""  # for the caption, if they came apart from the model

    @in_keywords
    def image(
        self, form: str = "png", depth: int | None = None, *, details: bool = False, caption: bool = True
    ) -> bytes:
        """The tree as png, pdf or svg. The caption names the data, the options and the seed."""
        check_format(form, DRAWN_FORMATS)
        return self._image(Display.of(form, depth, details=details), self._caption if caption else "")

    @in_keywords
    def save_frames(
        self, path: FilePath, form: str | None = None, *, depth: int | None = None, details: bool = False
    ) -> list[Path]:
        """The tree's growth, a test at a time: numbered PNG or SVG files, or one PDF. Returns the files."""
        from dtcli.api.frames import write_frames
        from dtcli.render.pictures.frames import growth_frames

        shown = Display.of(format_of(Path(path), DRAWN_FORMATS, form), depth, details=details)
        tree = one_tree(self.learnt, "--frames")
        draw = partial(growth_frames, tree, shown.depth, shown.details, self._table, self._caption)
        return write_frames(draw, Path(path), shown.form)

    def check(self, display: Display) -> None:
        super().check(display)
        check_view(display.form, display.depth, display.show_missing, display.details)
        if display.form == "json" and display.depth is not None:
            raise SettingsError("A model file holds the whole model. Leave out --depth.")

    def lines(self, display: Display, screen: Screen) -> Iterable[str]:
        if display.form == "json":
            raise SettingsError("--format json is for --importance. The model file itself is JSON.")
        lines = format_lines(
            self.learnt,
            display.form,
            screen,
            display.depth,
            display.fold,
            display.show_missing,
            display.details,
            self._table,
            self._caption if display.form == "svg" else "",
            display.query,
        )
        return _with_worded_remarks(lines) if display.form == "tree" else lines

    def block(self, display: Display) -> "Verbatim":
        """The model as a part of a report."""
        from dtcli.render.reports.document import Verbatim

        return Verbatim(partial(self.lines, display))

    def write(self, path: Path, display: Display) -> None:
        if display.form in IMAGE_FORMATS:
            image = self._image(display, self._caption)
            with atomic_write(path) as file:
                file.write(image)
        elif display.form == "json":
            from dtcli.model.file.document import save_model

            save_model(self.learnt, path)
        else:
            super().write(path, display)

    @property
    def _caption(self) -> str:
        from dtcli.api.request import model_scheme

        return (self.scheme or model_scheme(self)).line + self._rows_from

    def _image(self, display: Display, caption: str) -> bytes:
        form, depth, details = display.form, display.depth, display.details
        tree = cast("TreeModel", suited(self.learnt, unsuited_option(self.learnt.kind, form, depth, False)))
        if form == "svg":
            lines = format_lines(
                tree, form, Screen(), depth, details=details, table=self._table, caption=caption
            )
            return "\n".join(lines).encode()
        from dtcli.render.pictures.tree_image import tree_image

        return tree_image(tree, form, depth, details, self._table, caption)

    def _repr_svg_(self) -> str | None:
        if self.learnt.kind != "tree":
            return None
        return self.export("svg", NOTEBOOK_DEPTH if self.learnt.leaves > NOTEBOOK_LEAVES else None)


def _with_worded_remarks(lines: Iterable[str]) -> Iterable[str]:
    """What follows the first empty line is ours, and may name options."""
    remaining = iter(lines)
    for line in remaining:
        yield line
        if not line:
            break
    yield from map(as_keywords, remaining)
