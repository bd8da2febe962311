"""explain, prune --trace and --path, and predict --why: what they show is what the tree does."""

import csv
import io
import json
import re
import shlex

import numpy as np
import pytest
from rich.cells import cell_len

import dtcli
from dtcli.model.file.document import load_model
from dtcli.render.outline import outline

WAYS_TO_GROW = [
    "",
    "--binary --no-mdl-correction",
    "--criterion error --nominal-splits subsets",
    "--algorithm id3 --missing branch --max-depth 3",
    "--algorithm id3 --missing fill --numeric-splits intervals --min-node 12",
    "--missing ignore --min-gain 0.1",
    "--ordinal shade=a,b,c,d,e --attribute-cost x=3,shade=0.5",
    "--class-weight yes=4 --chi-squared 0.1",
    "--algorithm id3 --early-stopping",
    "--algorithm cart --min-leaf 5",
    "--algorithm cart --class price --min-leaf 8 --min-gain 0.5",
    "--algorithm cart --class price --missing fractional --attribute-cost x=2 --cost-criterion tan -M 8",
]


@pytest.fixture
def run(dtree, tmp_path, datasets):
    random = np.random.default_rng(3)
    lines = ["x,shade,size,price,label"]
    for _ in range(150):
        x, shade, size = round(random.normal(), 2), random.integers(5), random.integers(2)
        signal = x + shade % 2 + random.normal(0, 0.6)
        cells = [cell if random.random() > 0.1 else "?" for cell in (x, "abcde"[shade], "SL"[size])]
        price, label = (
            round(5 * x + 3 * size + random.normal(), 1),
            ["no", "maybe", "yes"][int(signal > 0) + int(signal > 1)],
        )
        lines.append(",".join(map(str, [*cells, price, label])))
    (tmp_path / "rows.csv").write_text("\n".join(lines) + "\n")
    return lambda line, **options: dtree(
        *shlex.split(line.replace("@", f"{datasets.as_posix()}/")), **options
    )


@pytest.fixture
def report(run):
    return lambda line: json.loads(run(f"{line} --format json").stdout)


@pytest.mark.parametrize("options", WAYS_TO_GROW)
def test_explaining_every_node_gives_the_grown_tree(run, report, tmp_path, options):
    run(f"train rows.csv {options} -U --no-collapse -o tree.json")
    model = load_model(tmp_path / "tree.json")
    tree, order = model.tree, [0, *(branch.node for branch in outline(model))]

    root = report(f"explain rows.csv {options} --all")

    nodes, names = [root, *root.pop("below")], [attribute.name for attribute in model.schema.attributes]
    assert [it["chosen"] for it in nodes] == [
        names[tree.tests(n)[0].attribute] if tree.branches[n] else None for n in order
    ]
    if "weight" not in options:
        assert [node["rows"] for node in nodes] == pytest.approx(tree.weights[order])
    for node in nodes:
        usable = [it for it in node["attributes"] if it["usable"]]
        key = {"gini": "gini_gain", "error": "error_gain"}.get(node["criterion"], "gain")
        for it in usable:  # the tables' figures are the grower's
            gain = it.get("corrected_gain", it[key])
            score = gain / it["split_info"] if node["criterion"] == "ratio" else gain
            assert it["score"] == pytest.approx(score, abs=1e-5)
        if node["chosen"]:
            merits = {it["name"]: it["merit"] for it in usable if not it["obstacle"]}
            assert merits[node["chosen"]] == pytest.approx(max(merits.values()), abs=1e-6)
    for node in nodes[1 :: len(nodes) // 4 + 1]:  # a printed path leads back to its node
        again = report(f"explain rows.csv {options} --at '{', '.join(node['path'])}'")
        assert (again["on_tree"], again["why"], again["rows"]) == (True, node["why"], node["rows"])
    text = run(f"explain rows.csv {options} --all").stdout
    assert max(map(cell_len, text.splitlines())) <= 80 and "nan" not in text


def test_the_mdl_correction_is_shown_beside_the_plain_gain(run, report):
    humidity = report("explain @weather.arff --attribute humidity")["attributes"][0]

    assert (humidity["usable"], humidity["obstacle"], humidity["mdl_cuts"]) == (False, "mdl_correction", 7)
    assert humidity["corrected_gain"] == pytest.approx(humidity["gain"] - np.log2(7) / 14)
    assert "0.1518 - 0.2005 = -0.0487" in run("explain @weather.arff").stdout


def test_a_shortened_table_of_cuts_is_part_of_the_full_one(report):
    short = report("explain rows.csv")["attributes"][0]
    (full,) = report("explain rows.csv --attribute x")["attributes"]

    assert len(short["candidates"]) < 15 < len(full["candidates"]) == short["candidate_count"]
    assert all(cut in full["candidates"] for cut in short["candidates"])
    assert short["threshold"] in [cut["threshold"] for cut in short["candidates"]]


def test_a_regression_split_gains_what_the_variance_falls_by(report, datasets):
    rows = np.array(
        [
            line.split(",")[:4]
            for line in (datasets / "iris.arff").read_text().splitlines()
            if line[:1].isdigit()
        ],
        float,
    )

    root = report("explain @iris.arff --algorithm cart --class 1")

    low = rows[:, 2] <= root["attributes"][1]["threshold"]
    after = low.mean() * rows[low, 0].var() + (~low).mean() * rows[~low, 0].var()
    assert [root["variance"], root["attributes"][1]["gain"]] == pytest.approx(
        [rows[:, 0].var(), rows[:, 0].var() - after]
    )


@pytest.mark.parametrize(
    ("options", "leaf"),
    [
        ("--at outlook=overcast", "pure"),
        ("--at 'humidity>100'", "empty"),
        ("--at 'temperature>82'", "min_node"),
        ("--max-depth 1 --at windy=true", "max_depth"),
        ("--min-gain 0.5", "no_winner"),
        ("--chi-squared 0.05", "chi_squared"),
    ],
)
def test_a_leaf_says_why(run, report, options, leaf):
    node = report(f"explain @weather.arff {options}")

    assert (node["leaf"], node["chosen"]) == (leaf, None)
    assert node["why"].replace(" ", "") in re.sub(r"\s", "", run(f"explain @weather.arff {options}").stdout)


@pytest.mark.parametrize(
    ("way", "message"),
    [
        ("outlok=sunny", "Did you mean 'outlook'?"),
        ("outlook=suny", "Did you mean 'sunny'?"),
        ("outlook=sunny,humid<=75", "Did you mean 'humidity'?"),
        ("outlook<=sunny", "no order"),
        ("humidity<=high", "needs a number"),
        ("humidity", "is no condition"),
        ("humidity=?", "--missing branch"),
    ],
)
def test_a_bad_path_is_refused_with_a_remedy(run, way, message):
    assert message in run(f"explain @weather.arff --at '{way}'", code=1).stderr


def test_names_may_be_typed_in_any_case(report):
    typed = report("explain @weather.arff --at Outlook=Sunny --attribute HUMIDITY --propose Windy=true")
    exact = report("explain @weather.arff --at outlook=Sunny --attribute humidity --propose windy=true")

    assert typed | {"scheme": None} == exact | {"scheme": None}


@pytest.mark.parametrize("command", ["explain", "plot boundary --attributes humidity,windy"])
def test_a_cost_is_found_under_a_name_in_any_case(run, command):
    typed, exact = (run(f"{command} @weather.arff --attribute-cost {it}=5") for it in ("OUTLOOK", "outlook"))

    assert typed.stdout.replace("OUTLOOK", "outlook") == exact.stdout


def test_a_value_that_a_written_test_leaves_out_counts_as_missing(report, tmp_path):
    (tmp_path / "two.txt").write_text("outlook in {sunny} only: no\noutlook in {rainy} only: yes\n")

    node = report("explain @weather.arff --from two.txt")

    assert node["written"]["gain"] == pytest.approx(10 / 14 * (1 - 0.970951), abs=1e-6)


def test_a_table_of_counts_is_explained_as_its_rows_are():
    cells = [("a", "p", 9, 1), ("b", "p", 7, 3), ("c", "q", 2, 8), ("d", "q", 1, 9)]
    rows = [{"x": x, "z": z, "y": y, "n": n} for x, z, *ns in cells for y, n in zip("uv", ns, strict=True)]
    written_out = [row for row in rows for _ in range(row["n"])]
    many = [row | {"n": row["n"] * 100_000} for row in rows]  # too many cases to be written out

    counted = dtcli.explain(many, "y", weight="n").to_json()
    plain = dtcli.explain(written_out, "y", ignore="n").to_json()

    assert counted["average_gain"] == pytest.approx(plain["average_gain"])


def test_names_stay_text_in_markdown_and_terminals(run):
    rows = "a|<b>,c\n" + "[x](y)\x1bm,*p*\n" * 2 + "`z`,q\n" * 2

    markdown = run("explain - --format markdown --delimiter ,", input=rows).stdout

    assert r"| **a\|\<b>** |" in markdown and r"| \[x\](y)\\x1bm |" in markdown and r"\*p\*" in markdown
    assert "\x1b" not in run("explain - --delimiter ,", input=rows).stdout
    assert "\\" not in run("explain @weather.arff", charset="ascii").stdout.partition("Data:")[0]


@pytest.mark.parametrize("method", ["ebp", "pep", "ccp", "mdl", "entropy", "penalty"])
def test_pruning_a_saved_tree_is_pruning_in_training(run, report, method):
    run("train @vote.arff -U -o full.json")

    pruning = report(f"prune full.json @vote.arff --method {method} --trace -o pruned.json")

    assert (
        run("show pruned.json --format weka").stdout
        == run(f"train @vote.arff --prune {method} --format weka").stdout
    )
    verdicts = {step["verdict"] for step in pruning["trace"][-1]["steps"]}
    assert (verdicts != {"keep"}) == (pruning["after"]["leaves"] < pruning["before"]["leaves"])
    for form, mark in ("tree", "node: test  "), ("markdown", "| node: test |"):
        assert mark in run(f"prune full.json @vote.arff --method {method} --trace --format {form}").stdout


def test_an_earlier_prunings_options_do_not_carry_over(run, report):
    run("train @iris.arff --algorithm cart --alpha 0 -o zero.json")
    run("train @vote.arff -R -N 4 --ties keep -o held.json")

    assert report("prune zero.json @iris.arff --method ccp")["alpha"] > 0
    settings = json.loads(run("prune held.json --method penalty -o -").stdout)["settings"]
    assert (settings["ties"], settings["prune_folds"], settings["prune"]) == (None, None, "penalty")


@pytest.mark.parametrize("target", ["label", "price"])
def test_the_path_marks_the_tree_that_training_chooses(run, report, tmp_path, target):
    grow = f"rows.csv --algorithm cart --class {target} -M 4"
    run(f"train {grow} -U -o full.json")
    (tmp_path / "some.csv").write_text("".join((tmp_path / "rows.csv").read_text().splitlines(True)[:60]))

    bare, crossed, tested = (
        report(f"prune full.json {data} --path") for data in ("", "rows.csv", "some.csv")
    )

    assert "after" not in bare and bare["path"][-1]["leaves"] == 1
    assert (crossed["cross_validated"], tested["cross_validated"]) == (True, False)
    (chosen,) = [step for step in crossed["path"] if step["chosen"]]
    assert chosen["leaves"] == crossed["after"]["leaves"] == report(f"train {grow}")["leaves"]
    assert report(f"prune full.json --path --alpha {chosen['alpha']}")["after"]["leaves"] == chosen["leaves"]
    assert "chosen" in run("prune full.json rows.csv --path").stdout
    assert "give --alpha, or DATA" in run("prune full.json --path -o none.json", code=2).stderr


def whys(run, train, rows):
    run(f"train {train} -o model.json")
    return list(csv.DictReader(io.StringIO(run("predict model.json --why", input=rows).stdout)))


def test_why_gives_the_path_and_the_shares(run):
    answers = whys(run, "@weather.arff", "outlook,humidity,windy\nsunny,90,?\n?,?,TRUE\n")

    assert [answer["why"] for answer in answers] == [
        "outlook = sunny and humidity > 75",
        "outlook is missing: [35.7% outlook = sunny and humidity is missing: [40% humidity <= 75 -> yes | "
        "60% humidity > 75 -> no] | 28.6% outlook = overcast -> yes | "
        "35.7% outlook = rainy and windy = TRUE -> no]",
    ]


@pytest.mark.parametrize(
    ("options", "row", "why"),
    [
        (
            "--algorithm cart -U",
            "?,?,?,0.2",
            "petallength <= 2.45 (missing; by the surrogate petalwidth <= 0.8)",
        ),
        ("--algorithm cart -U", "?,?,?,?", "petallength > 2.45 (missing; the majority branch)"),
        ("--missing fill", "?,?,?,?", "petalwidth > 0.6 (missing; filled in)"),
    ],
)
def test_why_names_what_stood_in_for_a_missing_value(run, options, row, why):
    rows = f"sepallength,sepalwidth,petallength,petalwidth\n{row}\n"

    assert whys(run, f"@iris.arff {options} --max-depth 1", rows)[0]["why"] == why


def test_why_cuts_short_a_row_that_reaches_every_leaf(run):
    (answer,) = whys(run, "rows.csv --algorithm id3", "x,shade,size,price\n?,?,?,?\n")

    why = answer["why"]
    assert (why.count("->"), why.count("[") - why.count("]"), " | ...]" in why) == (32, 0, True)


def test_a_regression_tree_predicts_numbers(run):
    rows = "sepalwidth,petallength,petalwidth,class\n3,6,2,?\n"

    (answer,) = whys(run, "@iris.arff --algorithm cart --class 1 --max-depth 1", rows)

    assert (float(answer["prediction"]), answer["why"]) == (
        pytest.approx(6.47273, abs=1e-5),
        "petallength > 4.25",
    )
    assert "predicts a number" in run("predict model.json --proba", input=rows, code=2).stderr


@pytest.mark.parametrize("options", ["", "--algorithm id3", "--missing branch --algorithm id3"])
@pytest.mark.parametrize("name", ["sepallength", "sepalwidth", "petallength", "petalwidth"])
def test_the_figures_for_intervals_bear_out_each_verdict(run, name, options):
    text = run(f"explain @iris.arff --numeric-splits intervals --attribute {name} {options}").stdout
    tried = re.findall(r"^\S+ +\d+ +(\S+) +\S+ +(\S+) +(taken|refused)$", text, re.MULTILINE)
    assert {verdict for *_, verdict in tried} == {"taken", "refused"}
    for gain, needed, verdict in tried:
        assert (float(gain) > float(needed)) == (verdict == "taken")


def test_the_best_threshold_is_marked_though_its_midpoint_was_rounded(run):
    text = run("explain @iris.arff --algorithm id3 --attribute sepalwidth").stdout
    assert re.search(r"^3\.35 .* best$", text, re.MULTILINE)


def test_an_interval_of_one_class_is_not_listed_as_tried(run):
    text = run("explain @iris.arff --numeric-splits intervals --attribute petalwidth --algorithm id3").stdout

    rows = re.findall(r"^\S+ +(\d+) .* (?:taken|refused)$", text, re.MULTILINE)
    assert rows[:2] == ["150", "100"] and "50" not in rows  # the 50 setosas
