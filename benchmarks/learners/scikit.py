"""scikit-learn from file to file: `train DATA MODEL SETTINGS` or `predict DATA MODEL`.

Nominal columns become their codes, which is quicker than one column for each value.
"""

import json
import pickle
import sys
from pathlib import Path

import pandas as pd


def coded(table: pd.DataFrame, values: dict[str, pd.Index]) -> pd.DataFrame:
    return table.assign(**{name: known.get_indexer(table[name]) for name, known in values.items()})


def train(table: pd.DataFrame, model: Path, settings: str) -> None:
    options = json.loads(settings)
    if "n_estimators" in options:
        from sklearn.ensemble import RandomForestClassifier as Learner
    else:
        from sklearn.tree import DecisionTreeClassifier as Learner

    classes, labels = table.pop("label").factorize()
    weights = table.pop("weight") if "weight" in table else None
    values = {}
    for name in table.select_dtypes(exclude="number"):
        table[name], values[name] = table[name].factorize()
    learner = Learner(random_state=1, **options).fit(table, classes, sample_weight=weights)
    with model.open("wb") as file:
        pickle.dump((learner, values, labels), file)


def predict(table: pd.DataFrame, model: Path) -> None:
    learner, values, labels = pickle.loads(model.read_bytes())
    classes = learner.predict(coded(table[learner.feature_names_in_], values))
    pd.Series(labels[classes], name="prediction").to_csv(sys.stdout, index=False)


if __name__ == "__main__":
    action, data, model, *rest = sys.argv[1:]
    {"train": train, "predict": predict}[action](pd.read_csv(data, engine="pyarrow"), Path(model), *rest)
