"""The drawing that both pages share, driven in the one-file page."""

import pytest
from support.pictured import LEARNERS, learnt, sample
from support.shapes import cuts

from dtcli.render.page.drawing_data import drawing_data
from dtcli.render.page.one_file import page_lines

pytestmark = pytest.mark.browser
SET_TREE = "(data) => drawing.setTree(data)"
OVERLAPS = """() => {
  const parts = [...document.querySelectorAll(".card, .edge rect")].map((it) => it.getBoundingClientRect());
  return parts.filter((a) => parts.some((b) => a !== b && overlap(a, b))).length;
}"""


@pytest.fixture
def weather(visit):
    return visit(page_lines(sample("weather.arff")))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def root_box(page):
    return page.locator("[data-node='0'] .card").bounding_box()


def test_the_keyboard_moves_folds_and_selects(weather):
    weather.get_by_role("tree").focus()

    press(weather, "ArrowDown", "ArrowLeft", "End", "ArrowLeft", "Enter")

    active = weather.get_by_role("tree").get_attribute("aria-activedescendant")
    assert weather.get_by_role("treeitem", selected=True).get_attribute("id") == active
    assert weather.get_attribute(f"#{active}", "aria-label") == "outlook = rainy: windy, 5 rows"
    assert weather.get_by_role("treeitem", name="sunny", expanded=False).count() == 1
    assert weather.evaluate("drawing.selected") == [2]


def test_keys_and_the_wheel_zoom_and_a_drag_pans_without_selecting(weather):
    weather.get_by_role("tree").focus()
    first = root_box(weather)

    press(weather, *"++++")
    zoomed = root_box(weather)
    weather.mouse.move(zoomed["x"] + 20, 400)
    weather.mouse.down()
    weather.mouse.move(zoomed["x"] + 20, 450, steps=2)
    weather.mouse.up()

    assert zoomed["width"] == pytest.approx(first["width"] * 1.25**4, rel=0.02)
    assert root_box(weather)["y"] == pytest.approx(zoomed["y"] + 50, abs=1)
    assert weather.evaluate("drawing.selected") is None
    weather.mouse.wheel(0, 100)
    weather.wait_for_function("() => drawing.view().scale < 2.9")


def test_a_new_tree_keeps_the_folds_the_selection_and_the_focus(visit):
    page = visit(page_lines(cuts([2, 0, 2, 0, 0])))
    page.evaluate("drawing.fold([1]); drawing.select([0]); drawing.focus()")

    page.evaluate(SET_TREE, drawing_data(cuts([2, 2, 2, 0, 0, 0, 0])))

    assert page.get_by_role("treeitem", selected=True, expanded=True).count() == 1
    assert page.locator(".folded").get_attribute("aria-posinset") == "2"
    assert page.evaluate("document.activeElement.role") == "tree"
    page.evaluate("drawing.select([0, 1])")
    page.evaluate(SET_TREE, drawing_data(cuts([2, 0, 0])))
    assert page.evaluate("drawing.selected") == [0]


def test_a_saved_view_is_restored(weather):
    weather.evaluate(
        "drawing.setLayout('across'); drawing.fold([0]); drawing.zoom(3); drawing.select([2, 1])"
    )
    saved, place = weather.evaluate("drawing.view()"), root_box(weather)

    weather.evaluate("drawing.setLayout('auto'); drawing.unfoldTo(9); drawing.select([]); drawing.fit()")
    weather.evaluate("(view) => drawing.restore(view)", saved)

    assert weather.evaluate("drawing.view()") == saved
    assert root_box(weather) == pytest.approx(place)


def test_nothing_overlaps_in_any_layout(weather):
    for kind in list(LEARNERS)[::2]:
        weather.evaluate(SET_TREE, drawing_data(learnt(kind, 0)[0], details=True))
        weather.evaluate("drawing.mark([[0, 'kept, since its subtree makes fewer errors']])")
        for layout in "down", "across", "outline":
            weather.evaluate("(name) => drawing.setLayout(name)", layout)
            assert weather.evaluate(OVERLAPS) == 0, (kind, layout)


def test_an_overview_of_a_large_tree_opens_the_levels_that_fit(weather):
    mount = """(data) => {
      const element = html("div", { id: "overview" });
      document.body.append(element);
      element.style.height = "500px";
      new TreeDrawing(element).setTree(data);
      const view = element.querySelector(".tree-view");
      return [view.scrollWidth - view.clientWidth, view.scrollHeight - view.clientHeight];
    }"""

    assert weather.evaluate(mount, drawing_data(cuts([2] + [0, 2] * 50 + [0, 0]))) == [0, 0]
    assert 3 < weather.locator("#overview .node").count() < 20
