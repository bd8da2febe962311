"""A table of loans, with a class of any rarity."""

import numpy as np
import pandas as pd


def loans(rows, base=-3.6, strength=1.0, seed=0):
    """By default about 6% are bad, and no region has a majority of them."""
    random = np.random.default_rng(seed)
    data = pd.DataFrame(random.uniform(-1.7, 1.7, (rows, 4)).round(2), columns=list("abcd"))
    data["job"] = random.choice(list("pqrstuvwxyz"), rows)
    risk = base + strength * (data.a + 0.5 * data.b + 0.6 * (data.job < "t"))
    return data.assign(y=np.where(random.random(rows) < 1 / (1 + np.exp(-risk)), "bad", "good"))
