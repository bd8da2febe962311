"""The DOT and the SVG, as Graphviz and a real browser see them."""

import shutil
import subprocess

import pytest
from support.drawing import HOSTILE, require, texts
from support.pictured import ROOT, hostile, learnt, sample
from support.shapes import cuts, stump

from dtcli.render.page.one_file import page_lines
from dtcli.render.pictures.dot import dot_lines
from dtcli.render.pictures.drawing import tree_picture
from dtcli.render.pictures.svg import svg_lines
from dtcli.render.text import legible

# Every text and box of the picture that overlaps another, or sticks out of its box or of the picture
FAULTS = """() => {
  const all = (query) => [...document.querySelectorAll(query)], at = (it) => it.getBoundingClientRect();
  const inside = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  const picture = at(all("svg")[0]), boxes = all("rect[stroke]").map(at), places = all("text").map(at);
  const alone = (a, among) => inside(a, picture) && among.every((b) => a === b || !meet(a, b));
  const outside = (a) => boxes.filter((b) => !inside(a, b));
  return [
    ...all("rect[stroke]").filter((_, k) => !alone(boxes[k], boxes)),
    ...all("text").filter((_, k) => !alone(places[k], [...places, ...outside(places[k])])),
  ].map((it) => it.outerHTML);
}"""


def svg(model, depth=None, **extras):
    return "\n".join(svg_lines(tree_picture(model, depth, **extras)))


def without_caption(printed):
    return printed.splitlines()[1:-2]


def test_the_picture_in_the_docs_is_current():
    saved = (ROOT / "docs/weather.svg").read_text("utf-8")

    assert saved == svg(sample("weather.arff")), 'Save it again from image("svg", caption=False).'


@pytest.mark.parametrize("form", ["dot", "svg", "html"])
def test_show_train_and_prune_print_the_picture_alone(dtree, datasets, form):
    data, options = datasets / "weather.arff", ["--format", form, "--depth", 1]

    trained = dtree("train", data, "-o", "model.json", *options).stdout

    assert trained.endswith(("}\n", "</svg>\n", "</html>\n"))
    for command in ["show", "model.json"], ["prune", "model.json", data]:
        printed = dtree(*command, *options).stdout
        assert without_caption(printed) == without_caption(trained)
    assert "--trace" in dtree("prune", "model.json", data, "--trace", *options, code=2).stderr


@pytest.mark.parametrize("form", ["dot", "svg", "html"])
def test_only_a_single_tree_has_a_picture(dtree, datasets, form):
    for options, remedy in (["--bag", 3], "--tree K, from 1 to 3"), (["--rules"], "--format rules"):
        dtree("train", datasets / "weather.arff", "-qo", "model.json", *options)

        assert remedy in dtree("show", "model.json", "--format", form, code=2).stderr


def test_a_picture_is_valid_whatever_the_encoding_of_the_output(dtree, datasets):
    printed = dtree("train", datasets / "watermelon.csv", "--format", "svg", charset="gbk").stdout_bytes

    assert {"好瓜", "= 清晰"} <= set(texts(printed))


@pytest.mark.browser
def test_nothing_in_a_picture_overlaps_or_is_clipped(visit):
    models = [sample("weather.arff"), sample("watermelon.csv", "id3"), sample("credit-g.arff"), hostile()]
    models += [cuts([0]), *(learnt(kind, 3)[0] for kind in ("groups", "intervals", "regression"))]
    models.append(sample("iris.arff", "oc1"))

    for model in models:
        for depth in None, 1:
            assert visit([svg(model, depth)], "svg").evaluate(FAULTS) == []
    for kind in "groups", "intervals", "oblique", "regression":
        model, table = learnt(kind, 3)
        picture = svg(model, 3, details=True, table=table, caption="Data: a long name. " * 20)
        assert visit([picture], "svg").evaluate(FAULTS) == []


def test_depth_folds_a_picture():
    model = sample("weather.arff")

    assert texts(svg(model, 0))[3:] == ["outlook", "14 rows, 5 leaves folded"]
    assert texts(svg(model, 1)).count("5 rows, 2 leaves folded") == 2
    assert sum("->" in line for line in dot_lines(model, 1)) == 3


def graphviz(model):
    dot = require(shutil.which("dot"), "Graphviz")
    return subprocess.check_output([dot, "-Tsvg"], input="\n".join(dot_lines(model)).encode())


@pytest.mark.parametrize("draw", [svg, graphviz])
def test_hostile_names_stay_text_in_pictures(draw):
    drawn = "".join("".join(texts(draw(hostile()))).split())

    for name in HOSTILE:
        assert legible(name).replace(" ", "") in drawn


def test_graphviz_takes_a_very_long_label():
    assert "".join(texts(graphviz(stump("x", ["a" * 20_000, "b"])))).count("aaaa") >= 4990


def test_a_very_deep_tree_grows_every_export_in_proportion():
    small, big = (cuts([2] + [0, 2] * tests + [0, 0]) for tests in (500, 5000))

    for export in svg, lambda model: "".join(dot_lines(model)), lambda model: "".join(page_lines(model)):
        assert len(export(big)) < 11 * len(export(small))
