"""What the kernels need to know about each attribute to grow one tree."""

import numpy as np

from dtcli.grow.ranking import Ranking
from dtcli.grow.settings import GrowSettings
from dtcli.model.tolerance import EPSILON

MANY_VALUES = 0.3  # of the number of rows: J48 keeps such attributes out of the average gain


class Plan:
    def __init__(self, ranking: Ranking, settings: GrowSettings, row_count: int) -> None:
        schema = ranking.table.schema
        self.ranking, self.settings = ranking, settings
        self.attributes = np.array(schema.inputs, np.int32)  # in the order that wins ties
        self.nominal = np.array([attribute.kind == "nominal" for attribute in schema.attributes], np.uint8)
        many_valued = (self.nominal > 0) & (MANY_VALUES * row_count - ranking.levels < EPSILON)
        self.averaged = (~many_valued | many_valued[self.attributes].all()).astype(np.uint8)
        self.most_branches = int(ranking.levels[self.nominal > 0].max(initial=2))
