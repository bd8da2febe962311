import gzip
from pathlib import Path

import pytest

import dtcli
from dtcli.model.file import document

KINDS = ["", "--rules", "--bag 3", "--boost 3", "--gradient-boost 3", "--algorithm compact"]


@pytest.fixture
def iris(dtree):
    dtree("datasets", "iris", "-o", "iris.csv")


@pytest.mark.parametrize("options", KINDS)
def test_a_gzipped_model_is_the_plain_one_and_answers_the_same(dtree, iris, options):
    dtree("train", "iris.csv", *options.split(), "-o", "m.json.gz")
    dtcli.load("m.json.gz").save("again.json.gz")
    dtree("show", "m.json.gz", "-o", "m.json")
    packed = Path("m.json.gz").read_bytes()
    assert packed == Path("again.json.gz").read_bytes()
    assert gzip.decompress(packed) == Path("m.json").read_bytes()
    for line in "show {}", "predict {} iris.csv", "eval iris.csv --model {}":
        plain, zipped = (dtree(*line.format(name).split()).stdout for name in ("m.json", "m.json.gz"))
        assert zipped.replace(".gz", "").split() == plain.split()


def test_the_size_limit_is_on_the_unpacked_model(dtree, iris, monkeypatch):
    dtree("train", "iris.csv", "--forest", "30", "-o", "m.json.gz")
    packed = Path("m.json.gz").read_bytes()
    monkeypatch.setattr(document, "MAX_MODEL_BYTES", len(gzip.decompress(packed)) - 1)
    assert "over the limit" in dtree("show", "m.json.gz", code=1).stderr
    assert "over the limit" in dtree("train", "iris.csv", "--forest", "30", "-o", "m.json.gz", code=1).stderr
    assert Path("m.json.gz").read_bytes() == packed
