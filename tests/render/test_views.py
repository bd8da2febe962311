import re

import numpy as np
import pytest
from rich.cells import cell_len
from support.shapes import cuts, stump

from dtcli.data.schema import Attribute
from dtcli.evaluate.metrics.confusion import Confusion
from dtcli.render.reports.document import document_lines
from dtcli.render.reports.evaluation import confusion_blocks
from dtcli.render.terminal.grid import grid
from dtcli.render.terminal.screen import Screen, Span
from dtcli.render.terminal.tree import tree_lines
from dtcli.render.terminal.weka import long_form, six_places, weka_lines
from dtcli.render.text import printable
from dtcli.render.words import exact_threshold


def confusion_of(matrix):
    return Confusion.of(*matrix.nonzero(), matrix[matrix.nonzero()], len(matrix))


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (133.0, "133.0"),
        (0.001, "0.001"),
        (1e-4, "1.0E-4"),
        (-1.25e7, "-1.25E7"),
        (0.0, "0.0"),
        (1e22, "1.0E22"),
    ],
)
def test_long_form_is_javas(number, text):
    assert long_form(number) == text


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (130.0, "130"),
        (1 / 128, "0.007813"),
        (0.1234565, "0.123456"),
        (1e-9, "0"),
        (-1e-9, "-0"),
        (1e30, "1" + "0" * 30),
    ],
)
def test_thresholds_round_as_wekas_do(number, text):
    assert six_places(number) == text


def test_a_large_variance_is_written_in_full(dtree, tmp_path):
    (tmp_path / "houses.csv").write_text("size,price\n" + "small,1000\nlarge,11000\n" * 10, "utf-8")

    printed = dtree("explain", "houses.csv", "--algorithm", "cart", "--type", "price=numeric").stdout

    assert "25000000" in printed and "e+" not in printed


def test_date_thresholds_read_as_dates():
    day = Attribute("day", "date")

    assert exact_threshold(day, 86_400_000.0) == "1970-01-02"
    assert exact_threshold(day, -60_000.0) == "1969-12-31 23:59:00"


def test_a_single_leaf_prints_as_in_weka():
    tree, *sizes = "\n".join(weka_lines(cuts([0]))).split("\n\n")

    assert tree == "J48 pruned tree\n------------------\n: a (3.0/1.0)"
    assert sizes == ["Number of Leaves  : \t1", "Size of the tree : \t1"]


def test_a_very_deep_tree_prints_in_both_formats_and_keeps_within_the_screen():
    chain = cuts([2] + [0, 2] * 4999 + [0, 0])

    lines = list(tree_lines(chain, Screen()))

    assert sum("x ≤ 0.5" in line for line in lines) == 5000
    assert max(map(cell_len, lines)) < 90
    assert list(weka_lines(chain))[-5] == "|   " * 4999 + "x > 0.5: a (3.0/1.0)"


def test_a_big_tree_folds_and_says_how_to_see_the_rest():
    bushy = cuts([2] * 1023 + [0] * 1024)

    lines = list(tree_lines(bushy, Screen(), fold=True))

    assert sum("… 64 leaves" in line for line in lines) == 16
    assert "--depth 10" in lines[-1]
    assert sum("→" in line for line in tree_lines(bushy, Screen(), depth=10, fold=True)) == 1024


def test_a_test_with_very_many_branches_folds_too():
    lines = list(tree_lines(stump("id", [f"v{n}" for n in range(1000)]), Screen(), fold=True))

    assert sum("→" in line for line in lines) == 59
    assert "└─ … 941 more branches" in lines


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_without_unicode_gets_ascii_guides_and_escapes(encoding):
    lines = list(tree_lines(cuts([2, 0, 0], "密度"), Screen(encoding=encoding)))

    assert lines[1:3] == [
        r"|- \u5bc6\u5ea6 <= 0.5 -> a (3 rows, 1 wrong)",
        r"`- \u5bc6\u5ea6 > 0.5 -> a (3 rows, 1 wrong)",
    ]


def test_markup_and_escape_codes_in_data_stay_text():
    model = stump(
        "[red]x", ["\x1b[2J", "two\nlines", "\x9b1m\u202e"], Attribute("y", "nominal", (":dog:", "b"))
    )

    coloured = "\n".join(tree_lines(model, Screen(colour=True, terminal=True)))

    plain = re.sub("\x1b\\[[\\d;]+m", "", coloured)
    assert plain != coloured
    assert plain == "\n".join(tree_lines(model, Screen()))
    assert all(text in plain for text in ["[red]x", r"\x1b[2J", r"two\nlines", r"\u009b1m\u202e", ":dog:"])


def test_ordinary_text_is_left_alone():
    assert printable("O'Brien\\ 纹理\u3000é\xa0") == "O'Brien\\ 纹理\u3000é\xa0"


def test_long_lines_wrap_on_a_terminal_and_stay_whole_in_a_pipe():
    model = stump("名" * 50, ["值" * 60, "v"])

    lines = list(tree_lines(model, Screen(terminal=True)))

    assert max(map(cell_len, lines)) <= 80
    assert "".join(lines).count("值") == 60
    assert any("名" * 50 + " = " + "值" * 60 in line for line in tree_lines(model, Screen()))


@pytest.mark.parametrize("width", [30, 80, 200])
def test_a_grid_keeps_within_the_width_and_loses_no_cell(width):
    body = [[Span("类" * 45 + f"{row}"), *(Span(f"<{row}.{n}>") for n in range(30))] for row in range(3)]

    lines = list(grid(Screen(width), ["name", *map(str, range(30))], body))

    assert max(map(cell_len, lines)) <= width
    assert sorted(re.findall("<.*?>", "\n".join(lines))) == sorted(c.text for row in body for c in row[1:])


def confusion_lines(confusion, classes, screen):
    return document_lines(confusion_blocks(confusion, classes), "text", screen)


def test_chinese_names_line_up_in_the_confusion_matrix():
    lines = list(confusion_lines(confusion_of(np.array([[10.0, 2], [3, 4]])), ["好瓜", "no"], Screen()))

    assert len(set(map(cell_len, lines[1:]))) == 1
    assert lines[-1].split() == ["total", "13", "6", "19"]


def test_many_long_class_names_are_numbered():
    names = [f"a-long-name-of-a-disease-{n}" for n in range(26)]

    lines = list(confusion_lines(confusion_of(np.eye(26) * 700 + np.eye(26, k=1)), names, Screen()))

    assert max(map(cell_len, lines)) <= 80
    assert "\n".join(lines).count(" 700") == 26 + 2  # and the first column's and last row's totals
    assert any(line.startswith("26 a-long-name-of-a-disease-25") for line in lines)


def test_too_many_classes_to_draw_leave_the_commonest_mistakes():
    matrix = np.eye(200)
    matrix[7, 9] = 5

    lines = list(confusion_lines(confusion_of(matrix), [f"c{n}" for n in range(200)], Screen()))

    assert len(lines) < 10
    assert lines[-1].split() == ["c7", "c9", "5"]


def test_a_key_below_keeps_the_matrix_in_one_block():
    names = [f"a-long-name-of-a-disease-{n}" for n in range(1, 20)]

    text = "\n".join(confusion_lines(confusion_of(np.eye(19) * 20), names, Screen()))

    assert text.count("total") == 2
    assert all(re.search(rf"\b{n} +{name}\b", text) for n, name in enumerate(names, 1))
