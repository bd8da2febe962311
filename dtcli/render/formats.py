"""A model in the format asked for."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dtcli.errors import SettingsError

if TYPE_CHECKING:
    from dtcli.model.model import Model
    from dtcli.render.screen import Screen

PICTURE_FORMATS = ["dot", "svg", "html"]
EXPORT_FORMATS = ["rules", "sql", "python"]
MODEL_FORMATS = ["tree", "weka", *EXPORT_FORMATS, *PICTURE_FORMATS]


def format_lines(
    model: "Model", form: str, output: "Screen", depth: int | None, fold: bool = False, gaps: bool = False
) -> Iterator[str]:
    if form in PICTURE_FORMATS:
        from dtcli.render.pictures import picture_lines

        return picture_lines(model, form, depth, output.encoding)
    if form in EXPORT_FORMATS:
        from dtcli.render.if_then import if_then_lines
        from dtcli.render.python import python_lines
        from dtcli.render.sql import sql_lines

        if depth is not None:
            raise SettingsError(f"--format {form} prints the whole tree. Leave out --depth.")
        return {"rules": if_then_lines, "sql": sql_lines, "python": python_lines}[form](model)
    if form == "weka":
        from dtcli.render.weka import weka_lines

        return weka_lines(model, depth, output.text if output.terminal else str)

    from dtcli.render.tree import tree_lines

    return tree_lines(model, output, depth, fold, gaps)
