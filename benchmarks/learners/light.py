"""LightGBM with its defaults, from file to file: `train DATA MODEL` or `predict DATA MODEL`.

Its own reader takes no words, so pandas reads the table. The last column is the class.
"""

import sys

import pandas as pd

sys.modules["sklearn"] = None  # LightGBM would spend most of a second on importing it, for nothing
import lightgbm  # noqa: E402


def train(table: pd.DataFrame, target: pd.Series, model: str) -> None:
    settings = {"objective": "regression", "verbose": -1}
    if target.dtype == "category":
        target, classes = target.cat.codes, len(target.cat.categories)
        settings |= (
            {"objective": "multiclass", "num_class": classes} if classes > 2 else {"objective": "binary"}
        )
    lightgbm.train(settings, lightgbm.Dataset(table, target)).save_model(model)


def predict(table: pd.DataFrame, target: pd.Series, model: str) -> None:
    """Writes the columns that dtree does. The table has the same classes as in training."""
    import pyarrow.csv

    answers = pd.DataFrame(lightgbm.Booster(model_file=model).predict(table))
    if target.dtype != "category":
        answers.columns = ["prediction"]
    else:
        if answers.shape[1] == 1:
            answers.insert(0, "first", 1 - answers[0])
        answers.columns = "p_" + target.cat.categories
    pyarrow.csv.write_csv(pyarrow.table(answers), sys.stdout.buffer)


if __name__ == "__main__":
    action, data, model = sys.argv[1:]
    table = pd.read_csv(data, engine="pyarrow")
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    {"train": train, "predict": predict}[action](table, table.pop(table.columns[-1]), model)
