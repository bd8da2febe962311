"""Yggdrasil Decision Forests from file to saved model: `READER DATA MODEL SETTINGS`."""

import json
import os
import sys

import ydf

reader, data, model, settings = sys.argv[1:]
options = json.loads(settings)
with open(data) as file:
    weights = "weight" if file.readline().startswith("weight,") else None
if reader == "pandas":
    import pandas as pd

    table = pd.read_csv(data, engine="pyarrow")
else:
    table = f"csv:{data}"
ydf.verbose(0)
learner = ydf.RandomForestLearner if "num_trees" in options else ydf.CartLearner
learner(label="label", weights=weights, num_threads=os.cpu_count(), **options).train(table).save(model)
