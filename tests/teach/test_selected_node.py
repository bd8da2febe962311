"""What the explore page shows of a node is what `explain` says of it."""

import json

import numpy as np
import pytest

import dtcli
from dtcli.api import arguments
from dtcli.api.request import Request
from dtcli.errors import DtreeError
from dtcli.io.typed_rows import TypedRows
from dtcli.render.reports.document import Formulas
from dtcli.render.reports.explain.calculation import explanation_blocks
from dtcli.render.reports.explain.panel import attribute_panel, node_panel, rows_panel
from dtcli.teach.explanation import Explainer
from dtcli.teach.selected_node import CURVE_POINTS, SelectedNode

WAYS = [
    {},
    {"at": ["shade=b"]},
    {"weight": "price", "criterion": "gain"},
    {"criterion": "gini", "nominal_splits": "subsets"},
    {"criterion": "error", "missing": "branch"},
    {"algorithm": "id3", "missing": "fill", "numeric_splits": "intervals"},
    {"ordinals": {"shade": list("abcde")}, "attribute_costs": {"x": 3}},
    {"algorithm": "cart", "target": "price"},
]
COLUMNS = {"gain": "gain", "split info": "split_info", "ratio": "ratio", "Gini": "gini", "error": "error"}
COLUMNS |= {"variance after": "variance", "merit": "merit"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    random, lines = np.random.default_rng(5), ["x,shade,size,price,label"]
    for _ in range(400):
        x, shade, size = round(random.normal(), 3), random.integers(5), random.integers(3)
        signal = x + shade % 2 + random.normal(0, 0.6)
        cells = [cell if random.random() > 0.1 else "?" for cell in (x, "abcde"[shade], size)]
        lines.append(",".join(map(str, [*cells, round(10 + signal, 1), "yes" if signal > 0.5 else "no"])))
    path = tmp_path_factory.mktemp("node") / "mixed.csv"
    path.write_text("\n".join(lines), "utf-8")
    return path


def select(data, target=None, **options):
    request = Request(data, options, arguments.EXPLAIN, target)
    table = request.tables()[0]
    explainer = Explainer(table, request.learner, None, request["at"], [], False, one_criterion=True)
    place = explainer.place
    return SelectedNode(explainer.plans, place.rows, place.weights, table=table), explainer


def shown(figure):
    return pytest.approx(figure, abs=5.1e-5)


def written(tmp_path, *lines):
    (path := tmp_path / "typed.csv").write_text("\n".join(lines), "utf-8")
    return path


@pytest.mark.parametrize("options", WAYS, ids=str)
def test_the_ranking_has_the_figures_of_explain(data, options):
    panel, report = node_panel(select(data, **options)[0]), dtcli.explain(data, **options).to_json()
    explained = {it["name"]: it for it in report["attributes"]}

    assert panel["attributes"][0]["name"] == report["chosen"]
    assert {it["name"] for it in panel["attributes"]} == explained.keys()
    for it in panel["classes"]:
        assert float(it["rows"].replace(",", "")) == pytest.approx(report["counts"][it["name"]], abs=0.0051)
    for line in panel["attributes"]:
        wanted = explained[line["name"]]
        if "net of MDL" in line["note"]:
            wanted = wanted | {"gain": wanted["corrected_gain"], "ratio": wanted["score"]}
        assert line["test"] == wanted["test"]
        for title, figure in zip(panel["columns"], line["figures"], strict=True):
            expected = wanted[COLUMNS.get(title, f"{report['criterion']}_gain")]
            assert figure == "" if expected is None else float(figure) == shown(expected)
    merits = [explained[it["name"]]["merit"] for it in panel["attributes"] if it["eligible"]]
    assert merits == sorted(merits, reverse=True)


@pytest.mark.parametrize("options", WAYS, ids=str)
def test_the_formulas_are_those_of_explain(data, options):
    node, explainer = select(data, **options)
    explained = [it.equations for it in explanation_blocks(explainer) if isinstance(it, Formulas)]
    panel = node_panel(node)

    assert panel["formulas"] == explained[0]
    for line in panel["attributes"]:
        detail = attribute_panel(node, line["name"])
        json.dumps(detail, allow_nan=False)
        assert detail["formulas"] in explained or (line["name"], options) == ("shade", WAYS[1])  # one value


@pytest.mark.parametrize("options", WAYS, ids=str)
def test_the_curve_is_a_part_of_explains_thresholds_with_the_best_among_them(data, options):
    node = select(data, **options)[0]
    (wanted,) = dtcli.explain(data, attributes=["x"], **options).to_json()["attributes"]
    key = {"gini": "gini_gain", "error": "error_gain"}.get(node.selection.criterion.key, "gain")
    gains = {it["threshold"]: it[key] for it in wanted["candidates"]}

    curve = attribute_panel(node, "x")["chart"]["curve"]

    assert min(len(gains), CURVE_POINTS // 2) <= len(curve) <= CURVE_POINTS + 20
    assert [float(it["gain"]) for it in curve] == shown([gains[it["threshold"]] for it in curve])
    assert [it["threshold"] for it in curve if it["best"]] == [
        *wanted.get("intervals", [wanted["threshold"]])
    ]


def test_the_histogram_parts_the_known_rows_at_the_best_threshold(data):
    node = select(data, at=["shade=b"])[0]
    entry, histogram = node.selection.attributes[0], node.histogram(0)
    below = histogram.highs <= entry.split.test.parameters[0]

    assert histogram.vectors[below].sum(axis=0) == pytest.approx(entry.split.branches[0])
    assert histogram.vectors[~below].sum(axis=0) == pytest.approx(entry.split.branches[1])


@pytest.mark.parametrize(
    ("name", "tried", "proposal"),
    [("x", {"threshold": "0.25"}, "x<=0.25"), ("shade", {"groups": [["a", "d"]]}, "shade in {a,d}")],
)
def test_a_tried_test_scores_as_a_proposal_does(data, name, tried, proposal):
    (wanted,) = dtcli.explain(data, propose=[proposal]).to_json()["proposed"]

    results = {it[0]: float(it[-1]) for it in attribute_panel(select(data)[0], name, **tried)["formulas"]}

    assert (results["gain"], results["ratio"]) == shown((wanted["gain"], wanted["ratio"]))


@pytest.mark.parametrize(
    ("name", "tried", "message"),
    [
        ("x", {"threshold": "warm"}, "number"),
        ("x", {"threshold": "inf"}, "number"),
        ("x", {"groups": [["a"]]}, "Give a threshold"),
        ("shade", {"threshold": 1}, "no order"),
        ("shade", {"groups": [[*"abcde"]]}, "two or more"),
        ("shade", {"groups": [[*"ab"], [*"bc"]]}, "two groups"),
        ("label", {}, "no tested attribute"),
    ],
)
def test_an_impossible_test_is_refused(data, name, tried, message):
    with pytest.raises(DtreeError, match=message):
        attribute_panel(select(data)[0], name, **tried)


@pytest.mark.parametrize("at", [[], ["c=u"], ["n>100"]], ids=["mixed", "pure", "empty"])
def test_awkward_attributes_can_be_opened(tmp_path, at):
    rows = [
        f"{n},7,{(n - 20) * 4e306},2024-01-{n % 28 + 1:02},{n % 24}:30,{'uv'[n % 2]},{'ab'[n % 2]}"
        for n in range(40)
    ]
    node = select(written(tmp_path, "n,same,huge,day,time,c,label", *rows), at=at, types={"n": "numeric"})[0]

    details = [attribute_panel(node, node.schema.attributes[it].name) for it in node.schema.inputs]

    json.dumps([node_panel(node), rows_panel(node), details], allow_nan=False)
    bars = [bar for it in details if it.get("chart") for bar in it["chart"]["bars"]]
    assert all(-1e-9 <= bar["from"] <= bar["to"] <= 1 + 1e-9 for bar in bars)
    assert bool(bars) == bool(len(node.rows))


def test_rows_come_a_page_at_a_time_as_they_were_typed(tmp_path):
    rows = [f'P{n},"${n},000.50",{"?" if n == 27 else "uv"[n % 2]},{"ab"[n % 2]}' for n in range(1, 62)]
    path = written(tmp_path, "id,pay,c,label", *rows)
    node = select(path, at=["c=v"])[0]
    typed = TypedRows.read(path, Request(path, {}, arguments.EXPLAIN, None).reading, node.table)

    first, second = rows_panel(node, 0, typed), rows_panel(node, 25, typed)

    assert first["header"] == ("row", "weight", "label", "id", "pay", "c")
    assert first["rows"][13] == ("27", "0.5", "b", "P27", "$27,000.50", "?")
    assert (first["previous"], first["next"], second["previous"], second["next"]) == (None, 25, 0, None)
    assert second["caption"] == "26 to 31 of 31"
    assert rows_panel(node)["rows"][13] == ("27", "0.5", "b", "27000.5", "?")
