"""Trees as PNG and PDF, and what details and histograms add."""

import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support.drawing import require, texts
from support.shapes import cuts

import dtcli
from dtcli.evaluate.nodes import node_figures, rows_at_tests
from dtcli.io.options import ReadOptions
from dtcli.io.read import read_table
from dtcli.render.pictures.drawing import tree_picture
from dtcli.render.pictures.fonts import best_first
from dtcli.render.pictures.palette import COLOURS
from dtcli.render.pictures.shapes import Polyline, Rectangle
from dtcli.render.pictures.tree_image import MOST_PIXELS, tree_image
from dtcli.runtime.feedback import notes_to


def test_a_png_has_the_shapes_where_the_svg_has_them(datasets):
    model = dtcli.train(datasets / "weather.arff")
    picture, pixels = tree_picture(model.learnt), imread(io.BytesIO(model.image(caption=False)))

    assert pixels.shape[:2] == pytest.approx((2 * picture.height, 2 * picture.width), abs=1)
    patches = [
        (*at, it) for *at, shapes in picture.parts for it in shapes if getattr(it, "fill", "") in COLOURS
    ]
    assert len(patches) == 13
    for x, y, it in patches:
        row, column = round(2 * (y + it.y) + it.height), round(2 * (x + it.x) + it.width)
        assert pixels[row, column, :3] == pytest.approx(to_rgb(it.fill), abs=0.01)


@pytest.mark.parametrize(("form", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_each_command_writes_images_and_the_same_tree_gives_the_same_bytes(
    dtree, datasets, tmp_path, form, start
):
    data = datasets / "weather.arff"
    dtree("train", data, "-d", "m.json", "-o", f"train.{form}", "--histograms", "--details")
    dtree("show", "m.json", data, "-o", f"show.{form}")
    dtree("prune", "m.json", data, "-o", f"prune.{form}")
    dtree("plot", "impurity", "-o", f"plot.{form}")

    assert [it.read_bytes()[:4] for it in tmp_path.glob(f"*.{form}")] == [start] * 4
    assert (
        dtree("show", "m.json", data, "--format", form).stdout_bytes
        == (tmp_path / f"show.{form}").read_bytes()
    )


def test_a_pdf_holds_chinese_names_as_text(dtree, datasets):
    require(shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=zh"]), "a Chinese font")
    reader = require(shutil.which("pdftotext"), "poppler")

    assert dtree("train", datasets / "watermelon.csv", "-o", "tree.pdf").stderr == ""
    assert "纹理" in subprocess.check_output([reader, "-enc", "UTF-8", "tree.pdf", "-"]).decode()


def test_without_a_font_a_note_says_what_to_do(dtree, datasets, monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)

    assert "install a font" in dtree("train", datasets / "watermelon.csv", "-o", "tree.png").stderr


def test_each_systems_chinese_font_comes_first_and_the_font_of_boxes_never():
    assert best_first(["Fonts/malgun.ttf", "Fonts/msyhbd.ttc", "Fonts/msyh.ttc"])[0] == "Fonts/msyh.ttc"
    assert best_first(["LastResort.otf", "GillSans.ttc", "Hiragino Sans GB.ttc"]) == [
        "Hiragino Sans GB.ttc",
        "GillSans.ttc",
    ]


def test_a_huge_tree_is_folded_to_fit(monkeypatch):
    monkeypatch.setattr("dtcli.render.pictures.tree_image.MOST_PIXELS", MOST_PIXELS // 32)
    notes = []

    with notes_to(notes.append):
        pixels = imread(io.BytesIO(tree_image(cuts([2] + [0, 2] * 5000 + [0, 0]), "png")))

    assert MOST_PIXELS // 64 < pixels[:, :, 0].size <= MOST_PIXELS // 32
    assert "folded at depth" in notes[0]


def test_details_are_the_textbooks_figures(dtree, datasets):
    command = "train", datasets / "watermelon.csv", "--algorithm", "id3", "--details"

    assert "清晰 (9 rows; 是: 7, 否: 2; entropy 0.764, gain 0.458)" in dtree(*command).stdout
    for form in "tree", "svg", "dot", "html":
        assert "entropy 0.998, gain 0.381" in dtree(*command, "--format", form).stdout


@pytest.mark.parametrize("regression", [False, True])
def test_impurity_and_gain_match_scikit_learn(regression):
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.random((80, 2)), columns=["a", "b"])
    y = rows.a + random.random(80) if regression else np.where(rows.a + random.random(80) > 1, "p", "q")
    peer = (DecisionTreeRegressor if regression else DecisionTreeClassifier)(max_depth=1).fit(rows, y).tree_

    figures = node_figures(dtcli.train(rows.assign(y=y), algorithm="cart", prune="none").learnt, 0)

    after = peer.impurity[1:] @ peer.n_node_samples[1:] / 80
    assert (figures.impurity, figures.gain) == pytest.approx((peer.impurity[0], peer.impurity[0] - after))


def test_the_rows_at_each_test_are_those_that_training_counted(datasets):
    data = datasets / "credit-g.arff"
    model = dtcli.train(data).learnt

    found = dict(rows_at_tests(model, read_table(data, ReadOptions())))

    assert sorted(found) == np.flatnonzero(model.tree.branches).tolist()
    for node, rows in found.items():
        children = model.tree.children(node)
        assert (
            np.bincount(rows.branches, rows.weights, len(children)).tolist()
            == model.tree.weights[children].tolist()
        )


def test_a_histogram_has_each_class_on_its_side_of_the_cut(datasets):
    data = datasets / "iris.arff"

    shapes = tree_picture(dtcli.train(data).learnt, 1, table=read_table(data, ReadOptions())).parts[2].shapes

    [cut] = [it.points[0][0] for it in shapes if isinstance(it, Polyline) and it.dashed]
    bars = [it for it in shapes if isinstance(it, Rectangle)]
    assert all((it.x < cut) == (it.fill == COLOURS[0]) for it in bars)
    assert np.ptp([sum(it.height for it in bars if it.fill == colour) for colour in COLOURS[:3]]) < 1e-9


def test_histograms_take_other_rows_with_new_and_missing_values(dtree, datasets, tmp_path):
    dtree("train", datasets / "weather.arff", "-o", "m.json")
    (tmp_path / "new.csv").write_text(
        "outlook,humidity,windy,play\nfoggy,?,TRUE,no\nsunny,80,?,?\nsunny,60,?,yes\n"
    )

    assert {"sunny", "60"} <= set(texts(dtree("show", "m.json", "new.csv", "--format", "svg").stdout))
    assert "need a picture" in dtree("show", "m.json", "new.csv", code=2).stderr


def test_a_regression_node_shows_its_mean(datasets):
    model = dtcli.train(datasets / "iris.arff", "petalwidth", algorithm="cart")

    assert "150 rows, mean 1.1987" in texts(model.image("svg"))


def test_a_value_that_starts_with_a_sign_gets_no_other(datasets):
    drawn = texts(dtcli.train(datasets / "credit-g.arff").image("svg"))

    assert {"<0", "no checking", "= yes"} <= set(drawn)
    assert not [text for text in drawn if text.startswith(("= <", "= >"))]


@pytest.mark.parametrize("form", ["tree", "rules", "svg", "dot"])
def test_sets_of_values_are_sorted(form):
    rows = pd.DataFrame({"x": ["v10", "high", "V3", "v2", "low"] * 4, "y": list("abaab") * 4})
    options = {"algorithm": "cart", "prune": "none"}

    assert "{v2, V3, v10}" in dtcli.train(rows, **options).export(form)
    rows["x"] = pd.Categorical(rows.x, ["low", "high", "v10", "v2", "V3"], ordered=True)
    assert "{v10, v2, V3}" in dtcli.train(rows, **options).export(form)
