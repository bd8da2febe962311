"""Which formats a model can be shown in, and the function that writes each."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from dtcli.errors import SettingsError
from dtcli.messages import suggestion
from dtcli.render.code.options import Query

if TYPE_CHECKING:
    from dtcli.data.table import Table
    from dtcli.model.base import Model
    from dtcli.model.tree_model import TreeModel
    from dtcli.render.terminal.screen import Screen

MODEL_FORMATS = ["tree", "weka", "rules", "sql", "python", "dot", "svg", "png", "pdf", "html"]
DRAWN_FORMATS = ["svg", "png", "pdf"]  # from one list of shapes
REPORT_FORMATS = ["tree", "weka"]  # those that can be part of a report


def format_lines(
    model: "Model",
    form: str,
    screen: "Screen",
    depth: int | None = None,
    fold: bool = False,
    show_missing: bool = False,
    details: bool = False,
    table: "Table | None" = None,
    caption: str = "",
    query: Query = Query(),  # noqa: B008
) -> Iterator[str]:
    """`fold` lets a big model be cut down for reading. An SVG has the `caption`, and histograms of `table`.

    A view is imported only when it is used.
    """
    if form not in MODEL_FORMATS:
        raise SettingsError(f"There is no format {form!r}. {suggestion(form, MODEL_FORMATS)}")
    check_view(form, depth, show_missing, details)
    model = suited(model, unsuited_option(model.kind, form, depth, show_missing, details))
    tree = cast("TreeModel", model)
    match form, model.kind:
        case "tree", "tree":
            from dtcli.render.terminal.tree import tree_lines

            return tree_lines(tree, screen, depth, fold, show_missing, details)
        case "weka", _:
            from dtcli.render.terminal.weka import weka_lines

            return weka_lines(tree, depth, screen)
        case "rules", "tree":
            from dtcli.render.terminal.if_then import if_then_lines

            return if_then_lines(tree)
        case "tree" | "rules", _:
            from dtcli.render.terminal.ensembles import overview_lines

            return overview_lines(model, screen, fold)
        case "sql" | "python", _:
            from dtcli.render.code import python, sql

            return {"sql": sql.sql_lines, "python": python.python_lines}[form](model, query)
        case "html", _:
            from dtcli.render.page.one_file import page_lines

            lines = page_lines(tree, depth, details)
        case "dot", _:
            from dtcli.render.pictures.dot import dot_lines

            lines = dot_lines(tree, depth, details)
        case "svg", _:
            from dtcli.render.pictures import drawing, svg

            lines = svg.svg_lines(drawing.tree_picture(tree, depth, details, table, caption))
        case _:
            raise SettingsError(f"A {form.upper()} is not text. Use save, or image for its bytes.")
    if screen.encoding.lower() != "utf-8":  # markup is read as UTF-8, but can hold character references
        return (line.encode("ascii", "xmlcharrefreplace").decode() for line in lines)
    return lines


def suited(model: "Model", option: str | None) -> "Model":
    """The model itself or, for an `option` that needs one tree, that tree."""
    if option is None:
        return model
    from dtcli.model.kinds import one_tree

    if not (model.combination or model.trees):
        raise SettingsError(f"{option} can't show a model of the kind {model.kind!r}. Leave it out.")
    return one_tree(model, option)


def check_view(
    form: str, depth: int | None, show_missing: bool, details: bool = False, histograms: bool = False
) -> None:
    """Refuse an option that the format has no use for, even with a tree."""
    if depth is not None and form in ("rules", "sql", "python"):
        raise SettingsError(f"--format {form} prints the whole model. Leave out --depth.")
    if show_missing and form != "tree":
        raise SettingsError(f"--show-missing is for --format tree, not {form}. Leave one of them out.")
    if details and form not in ("tree", "dot", "html", *DRAWN_FORMATS):
        raise SettingsError(
            f"--details is for --format tree and pictures, not {form}. Leave one of them out."
        )
    if histograms and form not in DRAWN_FORMATS:
        raise SettingsError("Histograms need a picture. Add -o with a name that ends in .png, .pdf or .svg.")


def _formats_of(kind: str) -> list[str]:
    """Of a kind that is not one tree, which has them all."""
    from dtcli.model.base import kind_named

    if (combination := kind_named(kind).combination) is None:
        return ["tree"]
    return ["tree", "sql", "python", *(["rules"] if combination == "rules" else [])]


def unsuited_option(
    kind: str, form: str, depth: int | None, show_missing: bool, details: bool = False
) -> str | None:
    """The option, if any, that does not suit this kind of model."""
    if kind == "tree":
        return None
    if form in MODEL_FORMATS and form not in _formats_of(kind):
        return f"--format {form}"
    if details:
        return "--details"
    return "--show-missing" if show_missing else None if depth is None else "--depth"
