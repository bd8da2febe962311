"""The selected node's panel, in a real browser."""

from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser


def test_a_threshold_is_stepped_typed_and_dragged(explore, datasets):
    user = explore(datasets / "weather.numeric.arff", bare=True)
    page, button = user.page, user.page.locator(".node-apply")
    user.open("humidity")
    expect(button).to_have_text("Split on humidity <= 82.5")

    page.get_by_role("slider").press("ArrowLeft")
    expect(button).to_have_text("Split on humidity <= 77.5")
    assert len(user.nodes()) == 1

    page.get_by_label("Threshold", exact=True).fill("88")
    button.click()
    expect(button).to_have_text("The tree splits on humidity <= 88")

    box = page.get_by_role("slider").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + 50)
    page.mouse.up()
    expect(button).to_have_text("The tree splits on humidity <= 67.5")
    assert "67.5" in user.nodes()[1]


def test_values_are_regrouped_by_keyboard_and_by_mouse(explore, datasets):
    user = explore(datasets / "weather.numeric.arff")
    page, branches = user.page, user.page.locator(".node-detail td:first-child")
    user.open("outlook")

    page.get_by_label("Branch of overcast").press("ArrowUp")
    expect(branches).to_have_text(["{overcast, sunny}", "rainy"])
    expect(page.get_by_label("Branch of overcast")).to_be_focused()

    page.locator(".node-value .node-name", has_text="sunny").drag_to(
        page.get_by_role("group", name="Branch 2")
    )
    expect(page.locator(".node-detail td:first-child", has_text="{rainy, sunny}")).to_be_visible()


def test_many_attributes_and_classes_fit_a_tablet(explore):
    names = [f"很长很长的测量值名称_{at}" for at in range(200)]
    rows = [[*((row * (at + 1)) % 53 for at in range(200)), f"<b>类{row % 26}"] for row in range(78)]
    Path("wide.csv").write_text("\n".join(",".join(map(str, it)) for it in [[*names, "类"], *rows]), "utf-8")
    user = explore("wide.csv", bare=True)
    user.page.set_viewport_size({"width": 768, "height": 1024})

    user.page.get_by_label("Find an attribute").fill("_199")
    user.open(names[199])
    user.click(".node-rows summary")

    expect(user.page.locator(".node-attribute")).to_have_count(1)
    expect(user.page.locator(".node-rows td").nth(1)).to_have_text("<b>类0")
    assert user.page.locator(".node-panel").evaluate("panel => panel.scrollWidth <= panel.clientWidth")
