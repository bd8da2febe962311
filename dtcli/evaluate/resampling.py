"""How --group and --time decided the test rows, for reports to state."""

from typing import Any, NamedTuple

from dtcli.data import groups, sampling
from dtcli.data.table import Ints, Table
from dtcli.io.values.dates import format_date
from dtcli.io.values.numbers import format_number
from dtcli.io.values.times import format_time
from dtcli.messages import counted, quoted


class Resampling(NamedTuple):
    group: str | None
    time: str | None
    groups: int
    rows: int  # in the table
    tested: int
    starts: list[str]  # the earliest time that each fold tests

    @staticmethod
    def of(table: Table, tested: int, first_rows: list[int]) -> "Resampling | None":
        """None for ordinary folds. `first_rows` holds each fold's earliest test row."""
        if table.group_name is None and table.time_name is None:
            return None
        rows = table.all_rows()
        count = 0 if table.groups is None else groups.numbered(table, rows)[1]
        starts = [_time_of(table, row) for row in first_rows]
        return Resampling(
            table.group_name, table.time_name, count, sampling.cases(table, rows), tested, starts
        )

    @property
    def sentence(self) -> str:
        parts = []
        if self.time is not None and len(self.starts) == 1:
            parts.append(f"Trained on rows with {quoted(self.time)} before {self.starts[0]}.")
        elif self.time is not None:
            parts.append(
                f"Each of {len(self.starts)} folds tests one period of {quoted(self.time)}, the first from "
                f"{self.starts[0]}, and trains on earlier rows."
            )
        if self.group is not None:
            count = counted(self.groups, "group")
            parts.append(f"No {quoted(self.group)} is in both training and test rows ({count}).")
        return " ".join([*parts, f"Tested {self.tested:,} of {counted(self.rows, 'row')}."])

    def to_json(self) -> dict[str, Any]:
        by_group = {} if self.group is None else {"group": self.group, "groups": self.groups}
        by_time = {} if self.time is None else {"time": self.time, "tested_from": self.starts}
        return by_group | by_time | {"rows": self.rows, "tested": self.tested}


def earliest(table: Table, rows: Ints) -> int | None:
    return None if table.times is None else int(rows[table.times[rows].argmin()])


def _time_of(table: Table, row: int) -> str:
    [(attribute, column)] = [
        pair
        for pair in zip(table.schema.attributes, table.columns, strict=True)
        if pair[0].name == table.time_name
    ]
    if attribute.kind == "nominal":
        return attribute.values[int(column[row])]
    write = {"date": format_date, "time": format_time}.get(attribute.kind, format_number)
    return str(write(float(column[row])))  # type: ignore[operator]
