"""Reading a source as a model's schema says: columns by name, and types and labels as in training."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from dtcli.data import weights as weighing
from dtcli.data.schema import Attribute, Schema
from dtcli.data.table import MISSING_CODE, Column, Floats, Ints, Table
from dtcli.errors import DtreeError, SettingsError
from dtcli.io.drift import Drift
from dtcli.io.gather import Collector, Converted, collect, gather
from dtcli.io.infer.naming import find_column, find_columns
from dtcli.io.source import Block, Source
from dtcli.io.text.source import TextSource
from dtcli.io.values.readers import FileMark, Reader, WeightReader, reader_class, sampled_mark
from dtcli.io.values.spelling import SPREADSHEET_ERRORS, label_key, name_key, numeral_key, tidy
from dtcli.messages import counted, listed, quoted, suggestion
from dtcli.runtime import scratch
from dtcli.runtime.feedback import note

UNSEEN = -2
MOST_UNSEEN = 1000  # values of one column that are counted by name


class LabelReader:
    """Finds a column's texts among the values of an attribute, and counts those that aren't there."""

    def __init__(self, source: Source, column: int, attribute: Attribute, is_class: bool) -> None:
        self.source, self.column, self.attribute, self.is_class = source, column, attribute, is_class
        self.ignore_case = attribute.ignore_case and not source.options.keep_case
        self.codes: dict[str | None, int] = {
            None: MISSING_CODE,
            **dict.fromkeys(attribute.missing_words, MISSING_CODE),
        }
        self.codes |= {value: code for code, value in enumerate(attribute.values)}
        self.unseen = 0
        self.example = ""
        self.unseen_values: Counter[str] | None = None  # if counted, their cells stay UNSEEN

    @cached_property
    def codes_by_key(self) -> dict[str, int]:
        keys = (label_key(tidy(value), self.ignore_case) for value in self.attribute.values)
        codes: dict[str, int] = {}
        for code, key in enumerate(keys):
            codes[key] = UNSEEN if key in codes else code
        numerals: dict[str, int] = {}
        for key, code in codes.items():
            numerals[numeral_key(key)] = UNSEEN if numeral_key(key) in numerals else code
        return numerals | codes

    def read(self, block: Block, out: Ints) -> None:
        texts, _, lines = words = block.words(self.column)
        found = [
            self.codes[text] if text in self.codes else self._code_of_variant(text or "") for text in texts
        ]
        counts = words.recode(found, out)
        if UNSEEN not in found:
            return
        text, line = quoted(texts[found.index(UNSEEN)] or ""), lines[found.index(UNSEEN)]
        if self.is_class:  # leaving such rows out would flatter the model
            known = f"The model's classes are {listed(self.attribute.values)}."
            advice = "Correct it, train on rows of that class too, or leave its rows out with --na."
            raise self.source.error(line, f"the class {text} was not seen in training. {known} {advice}")
        place = self.source.place(line)
        self.example = self.example or f"{text} in {quoted(self.attribute.name)}, {place}"
        self.unseen += sum(count for code, count in zip(found, counts, strict=True) if code == UNSEEN)
        if self.unseen_values is None:
            np.maximum(out, MISSING_CODE, out=out)
            return
        for value, code, count in zip(texts, found, counts, strict=True):
            if code == UNSEEN and (value in self.unseen_values or len(self.unseen_values) < MOST_UNSEEN):
                self.unseen_values[value or ""] += int(count)

    def _code_of_variant(self, text: str) -> int:
        otherwise = MISSING_CODE if text.lower() in SPREADSHEET_ERRORS else UNSEEN
        key = label_key(tidy(text), self.ignore_case)
        return self.codes_by_key.get(key, self.codes_by_key.get(numeral_key(key), otherwise))


class Match:
    """The `needed` attributes must be in the source. The `wanted` ones are read if they are."""

    def __init__(
        self, schema: Schema, source: Source, needed: Collection[int], wanted: Collection[int]
    ) -> None:
        self.schema, self.source, self.needed = schema, source, set(needed)
        self.places = _find_places(schema, source)
        self._weight, ignored = self._apply_options()
        if absent := [schema.attributes[at].name for at in sorted(needed) if at not in self.places]:
            raise self._absent(absent)
        self.wanted = sorted({*needed, *wanted}.intersection(self.places) - ignored)
        columns = {self.places[at] for at in self.wanted}
        source.select(columns if self._weight is None else {*columns, self._weight})
        self._readers: dict[int, Reader | LabelReader] = {}
        self._drifts = {at: Drift(schema.attributes[at]) for at in sorted(needed) if at != schema.class_index}
        self.file_mark: FileMark = lambda: None

    def collectors(self, first: Block) -> list[Collector]:
        """Fresh collectors for the wanted attributes. Their readers remember the earlier blocks."""
        if not self._readers:
            self.file_mark = sampled_mark(first)
            self._readers = {at: self._reader(at) for at in self.wanted}
        return [
            Converted(reader) if isinstance(reader, Reader) else Collector(reader.read, np.int32)
            for reader in self._readers.values()
        ]

    def weight_collectors(self) -> list[Collector]:
        """For ARFF's own weights, and for the column that an option names or that training used."""
        source = self.source
        columns = len(source.names) if source.has_weights else None, self._weight
        return [Converted(WeightReader(source, at, self.file_mark)) for at in columns if at is not None]

    def table(self, collectors: list[Collector], weights: Floats) -> Table:
        read = {at: collector.values for at, collector in zip(self.wanted, collectors, strict=True)}
        for at in self._drifts.keys() & read.keys():
            self._drifts[at].add(read[at])
        no_codes = scratch.full(len(weights), MISSING_CODE, np.int32)
        no_numbers = scratch.full(len(weights), np.nan)
        columns: list[Column] = [
            read.get(at, no_codes if attribute.kind in ("nominal", "string") else no_numbers)
            for at, attribute in enumerate(self.schema.attributes)
        ]
        return Table(self.schema, tuple(columns), weights)

    def whole_table(self, unseen: dict[int, Counter[str]] | None = None) -> Table:
        """Every row. For the attributes in `unseen`, new values are counted there and coded as UNSEEN."""
        first, batches = self.source.first_and_batches()
        columns, factors = self.collectors(first), self.weight_collectors()
        for at, reader in self._readers.items():
            if unseen and isinstance(reader, LabelReader):
                reader.unseen_values = unseen.get(at)
        rows, _ = gather(self.source, first, batches, columns + factors)
        product = scratch.full(rows, 1)
        for column in factors:
            product *= column.values
        return weighing.as_in_training(self.table(columns, product))

    def tables(self, most_rows: int, one_block: bool = False) -> Iterator[tuple[Sequence[Block], Table]]:
        """The rows as they come, without weights, and the blocks that they were in. At least one table."""
        is_empty = True
        for batch in self.source.batches():
            is_empty = False
            if not one_block and sum(map(len, batch)) <= most_rows:
                yield batch, self._table_of(batch)
                continue
            for block in batch:
                for start in range(0, len(block), most_rows):
                    part = [block.take(slice(start, start + most_rows))]
                    yield part, self._table_of(part)
        if is_empty:
            yield [self.source.no_rows()], self.table(self.collectors(self.source.no_rows()), np.ones(0))

    def _table_of(self, batch: Sequence[Block]) -> Table:
        collectors, rows = self.collectors(batch[0]), sum(map(len, batch))
        collect(batch, collectors)
        return self.table(collectors, np.ones(rows))

    def report(self) -> None:
        """Note what reading had to assume."""
        readers = self._readers.items()
        for text in (text for _, reader in readers if isinstance(reader, Reader) for text in reader.notes):
            note(text)
        strange = [r for at, r in readers if isinstance(r, LabelReader) and r.unseen and at in self.needed]
        if strange:
            cells = counted(sum(reader.unseen for reader in strange), "cell")
            note(f"Read {cells} as unknown, since training never saw the value: first {strange[0].example}.")
        for at, drift in self._drifts.items():
            if not getattr(self._readers.get(at), "unseen", 0) and (doubt := drift.doubt()):
                note(doubt)

    def _apply_options(self) -> tuple[int | None, set[int]]:
        """The source's column of weights, and the attributes to ignore.

        Options mean the model's columns, as in training, so that one set serves a training and a test file.
        The source's other columns count on from there.
        """
        source, schema, options = self.source, self.schema, self.source.options
        spare = self._spare_columns()
        names = [attribute.name for attribute in schema.attributes] + [source.names[at] for at in spare]
        columns = self.places | dict(enumerate(spare, len(schema.attributes)))
        kinds = {
            at: kind
            for text, kind in options.types
            for at in find_columns(source.name, names, [text], "--type")
        }
        for at, kind in kinds.items():
            if at in self.needed and kind != schema.attributes[at].kind:
                note(
                    f"Read {quoted(names[at])} as {schema.attributes[at].kind}: the model decides the types."
                )
        if options.class_column not in (None, "first", "last"):
            at = find_column(source.name, names, options.class_column or "", "--class")
            if at >= len(schema.attributes):
                self.places[schema.class_index] = columns[at]
            elif at != schema.class_index:
                raise SettingsError(f"The model's class is {quoted(schema.target.name)}. Leave out --class.")
        weight = schema.weight if options.weight is None else options.weight
        weight_column = (
            None if weight is None else columns.get(find_column(source.name, names, weight, "--weight"))
        )
        ignored = set(find_columns(source.name, names, options.ignore, "--ignore"))
        if options.only:
            kept = {schema.class_index, *find_columns(source.name, names, options.only, "--only")}
            ignored |= set(range(len(names))) - kept
        return weight_column, ignored

    def _spare_columns(self) -> list[int]:
        return sorted(
            set(range(self.source.first_column, len(self.source.names))) - set(self.places.values())
        )

    def _reader(self, at: int) -> Reader | LabelReader:
        attribute, column = self.schema.attributes[at], self.places[at]
        if attribute.kind == "nominal":
            return LabelReader(self.source, column, attribute, is_class=at == self.schema.class_index)
        return reader_class(attribute.kind)(self.source, column, self.file_mark, attribute)

    def _absent(self, names: list[str]) -> DtreeError:
        source = self.source
        spare = [source.names[at] for at in self._spare_columns()]
        hint = (
            suggestion(names[0], spare) if spare and self.places else f"The file has {listed(source.names)}."
        )
        if not self.places and not source.declared and isinstance(source, TextSource):
            hint += " If its first line is data, add --no-header."
        return DtreeError(f"{source.name}: no column is named {listed(names)}, which the model needs. {hint}")


def _find_places(schema: Schema, source: Source) -> dict[int, int]:
    """The source's column for each attribute that it has."""
    names = [attribute.name for attribute in schema.attributes]
    if source.options.header is False and not source.declared:
        return _places_by_order(schema, source)
    columns = {name: at for at, name in enumerate(source.names) if at >= source.first_column}
    places = {at: columns.pop(name) for at, name in enumerate(names) if name in columns}
    alike = defaultdict(list)
    for name, column in columns.items():
        alike[name_key(name)].append(column)
    for at, name in enumerate(names):
        if at not in places and len(alike[name_key(name)]) == 1:
            places[at] = alike[name_key(name)].pop()
    return places


def _places_by_order(schema: Schema, source: Source) -> dict[int, int]:
    order = list(range(len(schema.attributes)))
    if len(source.names) == len(order) - 1:
        order.remove(schema.class_index)
    if len(source.names) != len(order):
        expected = f"the model's {len(order)} columns in their order, with or without the class"
        cause = "with --no-header" if isinstance(source, TextSource) else "without column names,"
        raise DtreeError(f"{source.name}: {cause} the rows must hold {expected}, not {len(source.names)}.")
    return {at: column for column, at in enumerate(order)}
