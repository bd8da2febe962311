"""From the collected columns of a source to a Table."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtcli.data.schema import Attribute, Kind, Schema
from dtcli.data.table import MISSING_CODE, Column, Floats, Ints, Table
from dtcli.io.gather import Converted, Fingerprints, Labels
from dtcli.io.infer.scan import Scan
from dtcli.io.options import ReadOptions
from dtcli.io.values.readers import Reader
from dtcli.io.values.spelling import USUAL_MISSING
from dtcli.messages import counted, listed, quoted, suggestion, type_option
from dtcli.runtime import scratch


class Contents(NamedTuple):
    """All that a file holds. A string column of the table has codes for `texts`, which no model ever sees."""

    name: str
    table: Table
    texts: dict[int, list[str]]
    distinct: dict[int, int]  # how many texts each string column has, even if they weren't kept
    left_out: frozenset[int]  # by --ignore or --only
    notes: list[str]
    title: str | None  # ARFF's relation
    is_declared: bool
    options: ReadOptions  # with what the file itself says of its columns
    lost_digits: dict[int, dict[int, str]]  # see exact.py
    ranges: dict[int, tuple[float, ...]]  # of the columns that were read straight as numbers or dates
    whole: Table | None = None  # that these rows were taken from: all its parts are declared alike


def assemble(scan: Scan) -> Contents:
    if scan.source.declared and not scan.roles.kinds:
        return Assembly(scan).contents()
    from dtcli.io.infer.guesses import GuessingAssembly

    return GuessingAssembly(scan).contents()


class Assembly:
    """Takes the columns whose types are stated, which in ARFF is all of them. See guesses.py for the rest."""

    def __init__(self, scan: Scan) -> None:
        self.scan, self.source, self.roles, self.options = scan, scan.source, scan.roles, scan.source.options
        self.notes = list(scan.source.notes)
        self.attributes: dict[int, Attribute] = {}
        self.values: dict[int, Column] = {}
        self.texts: dict[int, list[str]] = {}
        self.missing_among_numbers: set[str] = set()
        self.groups: Ints | None = None
        self.group_column = self.roles.group

    def contents(self) -> Contents:
        undecided = []
        for at, column in self.scan.columns.items():
            if isinstance(column, Converted):
                self._keep_converted(column.reader, column.values)
            elif isinstance(column, Fingerprints):
                self._keep_fingerprints(column)
            elif at in self.roles.ignored or at == self.roles.group or self.scan.stated_kind(at) == "string":
                self._keep_string(column)
            elif categories := self.scan.categories.get(at):
                self.attributes[at] = replace(categories, values=tuple(column.texts))
                self.values[at] = column.values
            elif self._is_declared_as_labels(at):
                self._keep_declared(column)
            else:
                undecided.append(column)
        self._decide(undecided)
        for at, order in self.roles.orders.items():
            if at == self.roles.group:
                continue
            from dtcli.io.infer.ordinal import in_order

            is_declared = bool(self.source.declared) or at in self.scan.categories
            ordered = in_order(self.source, self.attributes[at], self.values[at], order, is_declared)
            self.attributes[at], self.values[at] = ordered
        if self.roles.group is not None:
            self._take_groups(self.roles.group)
        return self._result(None if self.roles.time is None else self._times(self.roles.time))

    def _take_groups(self, at: int) -> None:
        from dtcli.io.infer.keys import group_codes

        self.groups, missing = group_codes(self.values[at], self.texts.get(at, ()), self.options.keep_case)
        name = quoted(self.source.names[at])
        if missing:
            self._note_for_learning(
                f"Kept the {counted(missing, 'row')} with no {name} together, as one group."
            )

    def _times(self, at: int) -> Floats:
        from dtcli.io.infer.keys import as_times, rising_with_time

        attribute = self.attributes[at]
        attribute, values = as_times(
            self.source, attribute, self.values[at], self.texts.get(at, attribute.values)
        )
        if not self.scan.keep_text:  # a file that is written again keeps its own spelling
            self.attributes[at], self.values[at] = attribute, values
            self.texts.pop(at, None)
        return rising_with_time(values)

    def _note_for_learning(self, text: str) -> None:
        """Not for convert and split, which write every column."""
        if not self.scan.keep_text:
            self.notes.append(text)

    def _decide(self, columns: list[Labels]) -> None:
        assert not columns

    def _is_declared_as_labels(self, at: int) -> bool:
        declared = self.source.declared
        return bool(declared) and declared[at].kind != "numeric" and self.scan.stated_kind(at) != "time"

    def _keep_converted(self, reader: Reader, values: Column) -> None:
        attribute = reader.attribute(values)
        self.notes += reader.notes
        if attribute.decimal_comma and not self.options.decimal:
            self.notes.append("Read commas in numbers as decimal marks (--decimal . changes that).")
        if odd := sorted(word for word in reader.missing_met if word.lower() not in USUAL_MISSING):
            retype = type_option(reader.name, "nominal")
            among = "numbers" if attribute.kind == "numeric" else f"{attribute.kind}s"
            self.notes.append(f"Read {listed(odd)} among {among} as missing ({retype} keeps labels).")
        self.missing_among_numbers |= reader.missing_met
        self.attributes[reader.column], self.values[reader.column] = attribute, values

    def _keep_string(self, column: Labels) -> None:
        at = column.column
        self.attributes[at] = Attribute(self.source.names[at], "string")
        self.values[at], self.texts[at] = column.values, column.texts

    def _keep_fingerprints(self, column: Fingerprints) -> None:
        at = column.column
        self.attributes[at], self.texts[at] = Attribute(self.source.names[at], "string"), []
        self.values[at] = scratch.take(np.array([MISSING_CODE, 0], np.int32), column.values != 0)
        if at not in self.roles.ignored and not self.scan.stated_kind(at):
            self._leave_out(at, "nominal")

    def _keep_declared(self, column: Labels) -> None:
        at, texts = column.column, column.texts
        attribute = self.source.declared[at]
        if attribute.kind == "nominal" and len(texts) > (first := len(attribute.values)):
            fault = f"{quoted(texts[first])} is not a declared value of {quoted(attribute.name)}."
            raise self.source.error(
                column.lines[first], f"{fault} {suggestion(texts[first], attribute.values)}"
            )
        self.attributes[at] = Attribute(attribute.name, "nominal", tuple(texts))
        self.values[at] = column.values

    def _leave_out(self, at: int, kind: Kind, reason: str = "an identifier") -> None:
        name, labels = self.attributes[at].name, self.attributes[at].values
        self._note_for_learning(f"Left out {quoted(name)} as {reason} ({type_option(name, kind)} keeps it).")
        self.attributes[at] = Attribute(name, "numeric" if kind == "numeric" else "string", ignored=True)
        if kind != "numeric":
            self.texts[at] = list(labels)

    def _distinct(self, at: int) -> int:
        column = self.scan.columns[at]
        return column.distinct if isinstance(column, Fingerprints) else len(self.texts[at])

    def _result(self, times: Floats | None) -> Contents:
        roles, first, weights = self.roles, self.source.first_column, self.scan.weights
        for at in self.attributes.keys() & {*roles.ignored, roles.weight, roles.group, roles.time}:
            self.attributes[at] = replace(self.attributes[at], ignored=True)
        weight = None
        if roles.weight is not None:
            weight = self.source.names[roles.weight]
            weights = np.multiply(weights, self.values[roles.weight], out=scratch.empty(len(weights)))
        order = list(self.scan.columns)
        schema = Schema(tuple(self.attributes[at] for at in order), roles.target - first, weight)
        group, time = (
            None if at is None else self.source.names[at] for at in (self.group_column, roles.time)
        )
        columns = tuple(self.values[at] for at in order)
        return Contents(
            self.source.name,
            Table(schema, columns, weights, self.groups, times=times, group_name=group, time_name=time),
            {at - first: texts for at, texts in self.texts.items()},
            {at - first: self._distinct(at) for at in self.texts},
            frozenset(at - first for at in roles.left_out),
            list(dict.fromkeys(self.notes)),
            self.source.title,
            bool(self.source.declared),
            self.options,
            {},
            {at - first: it.range for at, it in self.scan.columns.items() if isinstance(it, Converted)},
        )
