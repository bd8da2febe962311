"""ConTree on a CSV file of numbers whose last column is the class: `DATA DEPTH LIMIT`.

Prints its training errors and the seconds of its search.
"""

import sys
import time

import pandas as pd
from pycontree import ConTree

if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1])
    numbers, classes = table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].factorize()[0]
    start = time.perf_counter()
    tree = ConTree(max_depth=int(sys.argv[2]), time_limit=int(sys.argv[3]))
    tree.fit(numbers, classes)
    seconds = time.perf_counter() - start
    print((tree.predict(numbers) != classes).sum(), seconds)
