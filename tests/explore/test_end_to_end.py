"""The explore page in a real browser, held to what the commands print."""

import csv
import json
import shlex
from pathlib import Path

import pytest
from support.drawing import HOSTILE

pytestmark = pytest.mark.browser

BY_HAND = """
outlook in {sunny, overcast}
    humidity <= 82
    humidity > 82
outlook = rainy
    windy = TRUE
    windy = FALSE
"""


def printed(dtree, *words):
    return json.loads(dtree(*words, "--format", "json").stdout)


def test_a_tree_built_by_clicks_is_the_written_one(explore, dtree, datasets):
    user = explore(datasets / "weather.arff", bare=True)

    user.split("outlook")
    user.open("outlook")
    user.page.get_by_label("Branch of overcast").select_option(label="Branch 1")
    user.settle()
    user.select("outlook = rainy")
    user.split("windy")
    user.select("outlook in")
    user.split("humidity")
    user.open("humidity")
    user.page.get_by_role("textbox", name="Threshold").fill("82")
    user.press("Enter")

    Path("tree.txt").write_text(BY_HAND, "utf-8")
    dtree("train", datasets / "weather.arff", "--from", "tree.txt", "-o", "written.json")
    assert user.save("model").read_bytes() == Path("written.json").read_bytes()


@pytest.mark.parametrize(("branch", "at"), [(None, []), ("outlook = sunny", ["--at", "outlook=sunny"])])
def test_the_ranked_attributes_have_explains_figures(explore, dtree, datasets, branch, at):
    data = datasets / "weather.nominal.arff"
    user = explore(data)
    if branch:
        user.select(branch)

    explained = [it for it in printed(dtree, "explain", data, *at)["attributes"] if it["usable"]]
    assert len(explained) >= 3
    for attribute in explained:
        line = user.page.locator(f'.node-line:has([data-key="open {attribute["name"]}"])')
        shown = dict(text.rsplit(" ", 1) for text in line.locator(".node-figure").all_text_contents())
        assert (shown["gain"], shown["ratio"]) == (f"{attribute['gain']:.4f}", f"{attribute['ratio']:.4f}")


def test_the_figures_after_an_edit_are_evals(explore, dtree, datasets):
    data = datasets / "credit-g.arff"
    user = explore(data, bare=True, positive="bad")
    user.split("checking_status")
    user.click("#grow")
    tested = printed(dtree, "eval", data, "--split", 66, "--from", user.save("tree"))

    user.click("#tab-figures")

    for name in "rows", "accuracy", "kappa":
        assert user.figure(f"held_out.{name}") == pytest.approx(tested[name])
    for name in "precision", "recall", "roc_area":
        assert user.figure(f"held_out.{name}") == pytest.approx(tested["per_class"][1][name])
    cells = user.page.locator("#matrices [data-part=held_out] td").all_text_contents()
    assert cells == [str(count) for row in tested["confusion"] for count in row]
    assert "flatter" in user.page.inner_text("#caution")


def test_the_figures_of_a_number_are_evals(explore, dtree, datasets):
    data = datasets / "iris.arff"
    user = explore(data, target="petalwidth", algorithm="cart")
    tested = printed(dtree, "eval", data, "--class", "petalwidth", "--algorithm", "cart", "--split", 66)

    user.click("#tab-figures")

    for name in "rmse", "mae":
        assert user.figure(f"held_out.{name}") == pytest.approx(tested[name])


@pytest.mark.parametrize(
    ("name", "options"),
    [("watermelon.csv", {"algorithm": "id3"}), ("credit-g.arff", {"positive": "bad", "min_leaf": 5})],
)
def test_the_shown_command_rebuilds_the_saved_model(explore, dtree, name, options):
    dtree("datasets", Path(name).stem, "-o", name)
    user = explore(name, bare=True, **options)
    user.click("#grow")
    user.click("#grow")
    user.save("tree")
    saved = user.save("model").rename("saved.json")

    _, *words = shlex.split(user.page.locator("#commands pre").first.text_content())
    dtree(*words)

    assert Path(words[words.index("-o") + 1]).read_bytes() == saved.read_bytes()


def test_every_step_can_be_undone_even_after_a_reload(explore, datasets):
    user = explore(datasets / "weather.arff", bare=True)
    trees = [user.nodes()]
    for button in "#grow", "#finish", "#cut":
        user.click(button)
        trees.append(user.nodes())

    user.page.reload()
    user.settle()

    assert [*map(len, trees)] == [1, 4, 8, 1]
    for tree in reversed(trees):
        assert user.nodes() == tree
        user.page.locator("#undo").click(force=True)
        user.settle()
    user.click("#redo")
    assert user.nodes() == trees[1]


def test_a_reload_keeps_the_selection_and_the_case(explore, datasets):
    user = explore(datasets / "weather.arff")
    user.select("outlook = rainy")
    user.click("#tab-case")
    user.page.select_option("#fields [name=outlook]", "sunny")
    user.page.fill("#fields [name=humidity]", "90")

    user.page.reload()
    user.settle()

    assert user.page.inner_text("#prediction") == "play: no"
    assert user.page.get_attribute(".leaf.lit", "aria-label").startswith("humidity > 75")
    assert "outlook = rainy" in user.page.inner_text("#selected")


def test_stepping_through_pruning_ends_at_the_pruned_tree(explore, datasets):
    pruned = explore(datasets / "labor.arff").nodes()
    user = explore(datasets / "labor.arff", bare=True)
    for button in "#tab-pruning", "#grow-fully", "#start-pruning":
        user.click(button)
    grown = user.nodes()

    while user.page.get_attribute("#next-verdict", "aria-disabled") != "true":
        user.click("#next-verdict")

    assert user.nodes() == pruned != grown


def test_a_stale_tab_changes_nothing_and_catches_up(explore, datasets):
    first, second = explore(datasets / "weather.arff", bare=True), explore()
    first.split("windy")

    second.click("#grow")

    assert second.nodes() == first.nodes()
    assert "another" in second.page.inner_text("body")


def test_a_tree_can_be_built_and_saved_by_keyboard_alone(explore, datasets):
    user = explore(datasets / "weather.arff", bare=True)

    user.tab_to('[aria-label="Split on outlook"]')
    user.press("Enter")
    user.tab_to("[role=tree], [role=treeitem]")
    user.press("ArrowDown", "Enter", "g", "x", "z", "5")
    user.tab_to("#save-tree")
    with user.page.expect_download() as download:
        user.press("Enter")

    saved = download.value.path().read_text("utf-8")
    assert "outlook = sunny" in saved and "humidity" in saved and "windy" not in saved


def test_markup_in_names_stays_text(explore):
    markup, names = HOSTILE[0], HOSTILE[:4]
    with open("names.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[markup, f"{markup}!"], *zip(names * 3, names * 3, strict=True)])
    user = explore("names.csv", positive=markup)
    user.open(markup)
    user.click("#node-panel summary")

    for tab in "node", "figures", "pruning", "case", "save":
        user.click(f"#tab-{tab}")
        assert user.page.locator("img").count() == 0
    assert all(name in user.page.text_content("#tree") for name in names)
    assert user.page.locator("#fields option").all_text_contents()[1:] == names
