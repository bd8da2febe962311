"""The one-file page, in a real browser."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support.drawing import HOSTILE
from support.pictured import LEARNERS, hostile, learnt, sample
from support.shapes import cuts

import dtcli
from dtcli.io.values.numbers import parse_amount
from dtcli.render.page.one_file import page_lines
from dtcli.render.pictures.palette import COLOURS
from dtcli.render.text import legible

pytestmark = pytest.mark.browser
ANSWERS = """(rows) => rows.map((row) => {
  for (const [at, value] of Object.entries(row)) document.getElementById(`field-${at}`).value = value;
  document.forms[0].dispatchEvent(new Event("input"));
  const values = model.fields.map((field) => [field.at, valueOf(field, model.spelling)]);
  const { scores } = predict(model, Object.fromEntries(values));
  return [document.getElementById("prediction").textContent, scores];
})"""

# The names of leaves that are cut off at the side, stick out of their cards, or are too small to read
ILLEGIBLE = """() => [...document.querySelectorAll(".leaf")].filter((leaf) => {
  const [name, card] = [".title", ".card"].map((part) => leaf.querySelector(part).getBoundingClientRect());
  const view = leaf.closest(".tree-view").getBoundingClientRect();
  const inside = (a, b) => a.left >= b.left && a.right <= b.right;
  return !inside(name, card) || !inside(card, view) || view.right > innerWidth || name.height < 11;
}).map((leaf) => leaf.ariaLabel)"""
UNCOVERED = """() => {
  const field = document.activeElement, { left, top, bottom } = field.getBoundingClientRect();
  return [top + 2, bottom - 2].every((y) => document.elementFromPoint(left + 9, y) === field);
}"""


def rows(page, query="[role=treeitem]"):
    return page.locator(query).evaluate_all("(all) => all.map((it) => it.ariaLabel.split(/: |, /)[0])")


@pytest.fixture(scope="module")
def diseases():
    """A tree some ten levels deep, with twenty attributes and twelve classes, whose names are long."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.choice(["absent", "present"], (60, 20), p=[0.8, 0.2])).add_prefix("symptom-")
    names = [f"diaporthe-pod-&-stem-blight-{it}" for it in range(11)] + ["W" * 70]
    model = dtcli.train(table.assign(disease=names * 5), algorithm="id3")
    return model.export("html").splitlines()


def sized(page, width):
    page.set_viewport_size({"width": width, "height": 600})
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page


def test_hostile_names_stay_text_in_the_page(visit):
    page = visit(page_lines(hostile()))

    assert page.title() == "Decision tree for </title><!-- &amp; ]]>"
    assert page.locator("img").count() == 0
    assert page.locator("form option").all_inner_texts()[1:] == list(map(legible, HOSTILE))
    for leaf, name in zip(page.locator(".leaf").all(), HOSTILE, strict=True):
        assert leaf.get_attribute("aria-label").startswith(f"{HOSTILE[0]} is {legible(name)}: ")


def test_the_page_folds_and_lights_up_the_path_for_the_values_typed(visit):
    page = visit(page_lines(sample("weather.arff"), depth=1))
    assert rows(page) == ["outlook", "outlook = sunny", "outlook = overcast", "outlook = rainy"]

    page.click("[aria-label^='outlook = rainy'] .toggle")
    assert rows(page)[4:] == ["windy = TRUE", "windy = FALSE"]

    page.select_option("#field-0", label="sunny")
    assert page.locator(".lit .badge").all_text_contents() == ["40%", "60%"]
    page.fill("#field-2", "75")
    assert rows(page, ".lit") == ["outlook", "outlook = sunny", "humidity ≤ 75"]
    assert page.inner_text("#prediction") == "play: yes"

    page.fill("#field-2", "7,5")
    assert "For humidity, give a number" in page.inner_text("#result")
    page.click("#clear")
    page.get_by_role("button", name="Fold all", exact=True).click()
    assert (rows(page), rows(page, ".lit")) == (["outlook"], [])


def test_the_form_reads_dates_and_times_in_utc(visit, tmp_path):
    (tmp_path / "days.csv").write_text("day,class\n" + "2024-03-01,early\n2024-03-02,late\n" * 3)
    page = visit(page_lines(sample(tmp_path / "days.csv", "id3")))

    page.fill("[type=date]", "2024-03-01")
    for time, answer in ("12:00", "early"), ("12:01", "late"):
        page.fill("[type=time]", time)
        assert page.inner_text("#prediction") == f"class: {answer}"


@pytest.mark.parametrize("kind", LEARNERS)
def test_the_form_answers_as_predict_does(visit, kind):
    for seed in range(4):
        model, table = learnt(kind, seed)
        random = np.random.default_rng(seed)  # shuffled cells reach the branches that training never took
        table = replace(table, columns=tuple(random.permutation(column) for column in table.columns))
        cells = {
            at: np.where(table.missing(at), "", table.columns[at].astype(str))
            for at in model.tested_attributes()
        }
        typed = [{str(at): str(column[row]) for at, column in cells.items()} for row in range(40)]

        said, scores = zip(*visit(page_lines(model, 0)).evaluate(ANSWERS, typed), strict=True)

        assert np.array(scores) == pytest.approx(model.probabilities(table)[:40], abs=1e-12)
        given = [at for at, row in enumerate(typed) if not row or any(row.values())]
        answers, expected = [said[at].removeprefix("class: ") for at in given], model.predict(table)[given]
        if kind == "regression":
            assert list(map(float, answers)) == pytest.approx(expected, rel=1e-5)
        else:
            assert answers == [model.schema.classes[label] for label in expected]


def test_the_lit_leaf_of_a_very_deep_tree_comes_into_view_and_the_focus_stays(visit):
    page = visit(page_lines(cuts([2] + [0, 2] * 3000 + [0, 0])))

    page.fill("#field-0", "1e9")

    assert page.inner_text("#prediction") == "y: a"
    assert page.evaluate("document.activeElement.id") == "field-0"
    assert page.get_attribute(".leaf.lit", "aria-level") == "3002"
    leaf, view = (page.locator(it).bounding_box() for it in (".leaf.lit", ".tree-view"))
    assert 0 < leaf["x"] - view["x"] < view["width"] and 0 < leaf["y"] - view["y"] < view["height"]
    assert page.locator("[role=treeitem]").count() < 100


@pytest.mark.parametrize(
    "cells", [("125K", "1.2M"), ("$5", "$7"), ("8 am", "1:30 pm"), ("1 days 02:00:00", "2 days 01:00:00")]
)
def test_the_form_reads_cells_as_the_file_spelled_them(visit, tmp_path, cells):
    (tmp_path / "d.csv").write_text("x,class\n" + "{},low\n{},high\n".format(*cells) * 3)
    types = (("x", "time" if ":" in cells[1] else "numeric"),)
    page = visit(page_lines(sample(tmp_path / "d.csv", "id3", types=types)))

    for cell, answer in zip(cells, ["low", "high"], strict=True):
        page.fill("#field-0", cell)
        assert page.inner_text("#prediction") == f"class: {answer}"


@pytest.mark.parametrize(
    ("rows", "answers"),
    [
        (
            "10%,low\n50%,high\n",
            {
                "20%": "y: low",
                "0.2": "y: low",
                "40 %": "y: high",
                "20": "No answer",
                "NA": "y: low",
                "-$0.5": "y: low",
            },
        ),
        ("6:00,early\n18:00,late\n", {"12:00": "y: early", "12:01 pm": "y: late", "7": "No answer"}),
    ],
)
def test_the_form_reads_percentages_and_times(visit, tmp_path, rows, answers):
    (tmp_path / "data.csv").write_text("x,y\n" + rows * 10)
    page = visit(page_lines(sample(tmp_path / "data.csv", "cart")))

    for typed, answer in answers.items():
        page.fill("#field-0", typed)
        assert page.inner_text("#prediction") == answer


def test_the_form_prints_every_digit_of_a_number(dtree, visit):
    data = "x,y\n" + "1,2247388\n2,0.5\n" * 10
    page = visit([dtree("train", "-", "--algorithm", "cart", "--format", "html", input=data).stdout])

    page.fill("#field-0", "1")

    assert page.inner_text("#prediction") == "y: 2247388"


def test_the_form_reads_amounts_as_predict_does(visit):
    texts = "$5,000|20%|-$1,234.50|($3.00)|5 000 €|1'000|1,00,000|1.2M|$5k|3.5-|$ -|２０％|1e2%"
    refused = "7,5|1,2345|5%k|1e3k|$"
    page = visit(page_lines(cuts([2, 0, 0])))
    read = """([text, decimalComma]) => numberOf(
      text.normalize("NFKC"), { missing: [], decimalComma }, model.spelling)"""

    for text in f"{texts}|{refused}".split("|"):
        assert page.evaluate(read, [text, False]) == parse_amount(text, "."), text
    assert page.evaluate(read, ["1.234,5", True]) == 1234.5
    assert page.evaluate(read, ["1,200", True]) is None
    page.fill("#field-0", "$5,000")
    assert page.inner_text("#prediction") == "y: a"


@pytest.mark.parametrize("width", [390, 820])
def test_every_name_fits_a_narrow_screen_and_the_form_is_whole(visit, diseases, width):
    page = sized(visit(diseases), width)

    assert page.locator(".leaf").count() > 40
    assert page.evaluate(ILLEGIBLE) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("form.scrollHeight === form.clientHeight")


def test_an_empty_form_has_no_answer_and_further_shares_are_counted(visit, diseases):
    page = visit(diseases)
    assert (page.inner_text("#prediction"), rows(page, ".lit")) == ("No case yet", [])

    page.locator("#fields select").last.select_option(label="absent")

    phrases = page.locator("#chances > span").all_inner_texts()
    assert phrases[5].startswith("7 more classes: ")
    assert sum(float(it.split(": ")[1].rstrip("%")) for it in phrases) == pytest.approx(100, abs=0.3)


def test_the_answer_box_neither_moves_nor_covers_a_field(visit, diseases):
    page = sized(visit(diseases), 390)
    fields, top = page.locator("#fields select"), "form.offsetTop"
    before = page.evaluate(top)

    fields.last.select_option(label="present")
    fields.last.focus()

    assert page.evaluate(top) == before
    for _ in range(fields.count() - 1):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(UNCOVERED)


def test_a_branch_folded_by_hand_stays_folded(visit):
    page = visit(page_lines(sample("weather.arff")))
    page.select_option("#field-0", label="sunny")

    page.click("[aria-label^='outlook = sunny'] .toggle")
    page.fill("#field-2", "70")

    assert rows(page, ".lit") == ["outlook", "outlook = sunny"]


def test_printing_shows_the_whole_tree_in_its_colours(visit, diseases):
    page = visit(diseases)
    leaves = page.locator(".leaf").count()
    page.get_by_role("button", name="Fold all", exact=True).click()

    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")

    assert page.locator(".leaf:visible").count() == leaves
    assert page.locator(f".bar[fill='{COLOURS[0]}']:visible").count() > 1
