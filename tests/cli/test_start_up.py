"""Every module adds to the time of each run, so a plain `train` loads only what it uses."""

import subprocess
import sys

import pytest

PROGRAM = (
    "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import dtcli.cli.main as it; it.run()"
)
LIBRARIES = "pandas pyarrow openpyxl arff matplotlib rich flask psutil statistics tempfile concurrent"
OUR_OWN = """
    evaluate prepare shapley teach workbench explore render.reports render.pictures
    learn.boat learn.compact learn.ensembles learn.gradient learn.oner learn.optimal learn.rules learn.tuning
    learn.written model.boosted model.ensemble model.rules
    io.match io.typed io.write io.values.time_readers io.formats.c45 io.formats.workbook io.infer.naming
"""


@pytest.mark.parametrize(
    ("name", "for_other_formats"),
    [
        ("weather.arff", "io.formats.delimited io.infer.guesses io.values.dates"),
        ("weather.numeric.csv", "io.formats.arff io.text.kernels.arff"),
    ],
)
def test_a_plain_train_loads_only_what_it_uses(datasets, tmp_path, name, for_other_formats):
    words = "train", datasets / name, "--class", "last", "-o", tmp_path / "model.json", "--quiet"
    loaded = subprocess.check_output([sys.executable, "-c", PROGRAM, *words], text=True).split()

    unwanted = [*LIBRARIES.split(), *(f"dtcli.{it}" for it in f"{OUR_OWN} {for_other_formats}".split())]
    assert "dtcli.learn.tree.builder" in loaded
    assert {*loaded} & {*unwanted} == set()
