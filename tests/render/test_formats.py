"""The table of views, and documents in each format."""

import io
import re
from dataclasses import dataclass, field, replace
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest
from rich.console import Console
from support.shapes import cuts

from dtcli.errors import SettingsError
from dtcli.model.base import Model
from dtcli.render.charts.curves import impurity_chart
from dtcli.render.charts.image import chart_figure, chart_image
from dtcli.render.formats import MODEL_FORMATS, format_lines
from dtcli.render.reports.document import ConfusionMatrix, Figures, Headline, Remark, Summary, document_lines
from dtcli.render.terminal.charts import chart_lines
from dtcli.render.terminal.reasons import reasons_of
from dtcli.render.terminal.renderable import Lines
from dtcli.render.terminal.screen import Screen


@dataclass(frozen=True, eq=False)
class Coin(Model):
    kind = "coin"

    schema: object
    settings: dict = field(default_factory=dict)

    def answer(self, cells, size):
        return np.full((size, 2), 0.5)


def test_a_kind_without_views_prints_its_size_and_other_formats_refuse_it():
    model = Coin(cuts([0]).schema)

    assert list(format_lines(model, "tree", Screen())) == ["A model of the kind 'coin' for y", "leaves: 1"]
    for form in MODEL_FORMATS[1:]:
        with pytest.raises(SettingsError, match=f"--format {form} can't show a model of the kind 'coin'"):
            format_lines(model, form, Screen())
    with pytest.raises(SettingsError, match="--why"):
        reasons_of(model)


def test_an_unknown_format_is_refused():
    with pytest.raises(SettingsError, match="no format 'svgg'"):
        format_lines(cuts([0]), "svgg", Screen())


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        ("tree", "→ b"),
        ("weka", ": b"),
        ("rules", "THEN y = b"),
        ("sql", r"\* 0.75e0"),
        ("python", r"\[0.25, 0.75\]"),
        ("dot", r'label="b\\n'),
        ("svg", 'bold">b<'),
        ("html", r'"title":"b"'),
        ("html", r"\[1,0.75\]"),
    ],
)
def test_a_leaf_answers_by_its_values_and_not_its_counts(form, answer):
    model = cuts([2, 0, 0])  # every node counts 2 of a and 1 of b
    model = replace(model, tree=replace(model.tree, values=np.tile([0.25, 0.75], (3, 1))))

    assert len(re.findall(answer, "\n".join(format_lines(model, form, Screen())))) == 2


def test_markdown_sets_the_blocks_of_reports():
    document = [
        Headline("Fit", "75%"),
        Remark("On *these* rows."),
        Summary([("Kappa", "0.5", "0 is chance")]),
        Figures(["class", "TP"], [["a|b", "3"]], footer=["mean", "3"], caption="Each class"),
        ConfusionMatrix(["a", "b"], np.array([[3.0, 1], [0, 2]])),
    ]

    text = "\n".join(document_lines(document, "markdown", Screen()))

    assert text.startswith("**Fit:** 75%\n\nOn \\*these\\* rows.\n\n")
    assert "| Kappa | 0.5 | 0 is chance |" in text
    assert "**Each class**\n\n| class | TP |\n| --- | ---: |\n| a\\|b | 3 |\n| mean | 3 |" in text
    assert text.endswith("| a | 3 | 1 | 4 |\n| b | 0 | 2 | 2 |\n| total | 3 | 3 | 6 |")


@pytest.mark.parametrize("colours", ["standard", None])
def test_rich_prints_lines_in_their_colours_and_reads_no_markup(colours):
    draw = partial(format_lines, cuts([2, 0, 0], "[red]x"), "tree")
    console = Console(file=io.StringIO(), width=80, force_terminal=True, color_system=colours, no_color=False)

    console.print(Lines(draw))

    printed = console.file.getvalue()
    assert ("\x1b[1;36m → a" in printed) == bool(colours)
    assert re.sub("\x1b.*?m", "", printed).splitlines() == list(draw(Screen()))


def test_a_charts_text_is_escaped_by_whatever_draws_it():
    chart = impurity_chart()._replace(title="a\x1b[2J\uffff", caption="b\x00")

    assert ElementTree.fromstring(chart_image(chart, "svg")).tag.endswith("svg")
    assert not {"\x1b", "\x00"} & set("".join(chart_lines(chart, Screen())))


def test_a_chart_becomes_a_matplotlib_figure():
    (axes,) = chart_figure(impurity_chart()).axes

    assert [max(line.get_ydata()) for line in axes.lines] == [1, 0.5, 0.5]
