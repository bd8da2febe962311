"""Reports as Markdown, LaTeX, HTML and CSV."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
from html import unescape

import numpy as np
import pytest
from markdown_it import MarkdownIt

from dtcli.render.reports.document import (
    ConfusionMatrix,
    Figures,
    Formulas,
    Heading,
    Prose,
    Verbatim,
    document_lines,
)
from dtcli.render.reports.markup.maths import as_tex
from dtcli.render.terminal.screen import Screen

NASTY = [
    "a|b", "$x$", r"\input{x}", "50%&#_", "<b>x</b>", "[1]", "*a*", "~^", "=1+1", "--x", "```", "it's",
    r"\end{longtable}", "好瓜", "München", "Ωμέγα", "да",
]  # fmt: skip
NASTY_TABLE = Figures(["name", "rows"], [[name, "1"] for name in NASTY])
COMMANDS = [
    "train weather.arff",
    "eval weather.arff",
    "compare weather.arff --repeats 1",
    "tune weather.arff --folds 2",
    "describe weather.arff",
    "explain weather.arff",
    "prune model.json weather.arff --trace --path",
    "show model.json --importance",
]


def set_as(form, *blocks):
    return "\n".join(document_lines(blocks, form, Screen()))


def cells_of(html):
    return [unescape(it) for it in re.findall(r"<td[^>]*>(.*?)</td>", html)]


def from_markdown(text):
    return MarkdownIt("commonmark").enable("table").render(text)


def rows_of(result):
    return {row[0]: row[1:] for row in csv.reader(io.StringIO(result.stdout)) if row}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_report_goes_into_the_format_that_its_suffix_names(dtree, datasets, tmp_path, command):
    shutil.copy(datasets / "weather.arff", tmp_path)
    dtree("train", "weather.arff", "-o", "model.json")

    for suffix, mark in {"md": "| --- |", "tex": r"\begin{tabular}", "csv": ",", "txt": "──"}.items():
        dtree(*command.split(), "-o", f"report.{suffix}")

        text = (tmp_path / f"report.{suffix}").read_text("utf-8-sig")
        assert mark in text and re.search(r"(Data|Model): (weather\.arff|model\.json)", text)


def test_an_ensembles_importances_are_a_table(dtree, datasets):
    text = dtree("train", datasets / "iris.arff", "--forest", 3, "--format", "markdown").stdout

    assert "| Attribute | Importance |" in text and "──" not in text


@pytest.mark.parametrize("command", ["describe", "compare", "explain"])
def test_a_report_never_replaces_its_data(dtree, datasets, tmp_path, command):
    shutil.copy(datasets / "watermelon.csv", tmp_path)

    assert "overwrite the input" in dtree(command, "watermelon.csv", "-o", "watermelon.csv", code=1).stderr


def test_labels_stay_text_in_markdown_and_html():
    assert cells_of(from_markdown(set_as("markdown", NASTY_TABLE)))[::2] == NASTY
    assert cells_of(set_as("html", NASTY_TABLE))[::2] == NASTY
    assert "<b>" not in from_markdown(set_as("markdown", Verbatim(lambda _: NASTY), *map(Prose, NASTY)))


@pytest.mark.parametrize("name", ["size {.cm}", "x {a=b}"])
def test_a_name_in_a_markdown_heading_is_not_taken_for_its_attributes(name):
    assert r"\{" in (text := set_as("markdown", Heading(name))) and name in from_markdown(text)


def test_csv_has_plain_numbers_and_no_formulas():
    row = ["=1+1", "1,200", "85.50%", "-0.25", "-", "3:2", "@x"]
    text = set_as("csv", Figures(["a,b", *"cdefgh"], [row], words=[6]))

    assert text == "\"a,b\",c,d,e,f,g,h\n'=1+1,1200,0.8550,-0.25,,[3:2],'@x"


def test_csv_has_the_figures_of_the_json(dtree, datasets):
    data = datasets / "iris.arff"
    figures = json.loads(dtree("eval", data, "--format", "json").stdout)
    rows = rows_of(dtree("eval", data, "--format", "csv"))
    compared = rows_of(dtree("compare", data, "--repeats", 1, "--format", "csv"))

    assert float(rows["Accuracy"][0]) == pytest.approx(figures["accuracy"], abs=1e-4)
    assert rows["Iris-setosa"] == ["49", "1", "0", "50"]
    assert rows_of(dtree("describe", data, "--format", "csv"))["petalwidth"][3:5] == ["0.1", "2.5"]
    assert all(float(cell) >= 0 for cell in compared["id3"][:5])


@pytest.mark.parametrize(
    ("plain", "tex"),
    [
        ("-9/14 log2(9/14)", r"-\frac{9}{14} \log_2 \frac{9}{14}"),
        ("1 - (2.5/7)²", r"1 - \left(\frac{2.5}{7}\right)^2"),
        ("3/4 × (0.9 - 0.2)", r"\frac{3}{4} \times (0.9 - 0.2)"),
        ("log2(7 cuts) / 14", r"\frac{\log_2(7\ \text{cuts})}{14}"),
        ("(2^0.3 - 1) / (5 + 1)^0.5", r"\frac{2^{0.3} - 1}{(5 + 1)^{0.5}}"),
        ("1.2e-05² / 3", r"\frac{(1.2 \cdot 10^{-5})^2}{3}"),
        ("1/2 × 4e+12", r"\frac{1}{2} \times 4 \cdot 10^{12}"),
        ("(0.1 + 0.3) / 2 = 0.2", r"\frac{0.1 + 0.3}{2} = 0.2"),
        ("k1 E1", "k_1 E_1"),
    ],
)
def test_formulas_become_maths(plain, tex):
    assert as_tex(plain) == tex


def test_latex_compiles_with_every_label_on_the_page(tmp_path):
    if not (all(map(shutil.which, ["xelatex", "pdftotext"])) or os.environ.get("DTREE_MUST_DRAW")):
        pytest.skip("needs xelatex and pdftotext")
    classes = [f"a-long-name-of-class-{number}" for number in range(45)]
    bits = " - ".join(["10/120 log2(10/120)"] * 8)
    source = set_as(
        "latex",
        Heading(" ".join(NASTY), 1),
        *map(Prose, NASTY),
        NASTY_TABLE,
        Verbatim(lambda _: [r"│  └─ \end{verbatim} ≤ 1 → 好瓜", "W" * 200]),
        Formulas([["entropy", f"-{bits}", "1.2e-05"]]),
        ConfusionMatrix(classes, np.full((45, 45), 120.0), "Confusion matrix"),
        Figures(["W" * 90, "rows"], [["x" * 300, "1"], *([f"row {at}", "1"] for at in range(120))]),
    )
    (tmp_path / "report.tex").write_text(source, "utf-8")

    run = {"cwd": tmp_path, "capture_output": True, "encoding": "utf-8", "errors": "replace", "timeout": 120}
    compiled = subprocess.run(["xelatex", "-interaction=nonstopmode", "-halt-on-error", "report.tex"], **run)

    assert compiled.returncode == 0, compiled.stdout
    assert not re.findall("(?:Overfull|Missing character).*", (tmp_path / "report.log").read_text("latin-1"))
    text = subprocess.run(["pdftotext", "-enc", "UTF-8", "report.pdf", "-"], **run).stdout
    assert [name for name in NASTY if text.count(name) < 2] == [] and "row 119" in text
