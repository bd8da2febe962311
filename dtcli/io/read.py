"""The way in for any source: a file, whose content tells its format, "-", or data in memory."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from dtcli.data import weights
from dtcli.data.schema import Schema
from dtcli.data.table import Table
from dtcli.errors import DtreeError
from dtcli.io.drift import with_ranges
from dtcli.io.formats.detect import open_file
from dtcli.io.options import ReadOptions
from dtcli.io.source import Source
from dtcli.io.text.source import TextSource
from dtcli.io.text.stream import Stream, name_of, open_binary
from dtcli.limits import MAX_TRAINING_CLASSES
from dtcli.messages import counted, listed, quoted, type_option
from dtcli.runtime.feedback import note

if TYPE_CHECKING:
    from dtcli.io.infer.contents import Contents
    from dtcli.io.match import Match

Data = Any  # a path, or whatever formats/memory.py takes
DEFAULTS = ReadOptions()


def is_path(data: Data) -> bool:
    return isinstance(data, str | os.PathLike)


def read_table(data: Data, options: ReadOptions = DEFAULTS) -> Table:
    """A table to learn from."""
    contents = read_contents(data, options, keep_text=False)
    name = contents.name
    if len(contents.table.columns) == 1 and is_path(data) and not contents.is_declared:
        advice = "If it has more, name their separator with --delimiter."
        raise DtreeError(f"{name}: there is only one column, so nothing to learn from. {advice}")
    if fault := learning_fault(contents.table, contents.options):
        raise DtreeError(f"{name}: {fault}")
    check_times(contents, "Left {} out of every fold and holdout, since they may be past or future.")
    for text in _learning_doubts(contents, contents.options):
        note(text)
    return weights.for_training(with_ranges(contents.table, contents.ranges), contents.options.weight_kind)


def read_contents(
    data: Data, options: ReadOptions = DEFAULTS, keep_text: bool = True, every_digit: bool = False
) -> "Contents":
    """All that the source holds, whether or not a tree could be learned from it."""
    from dtcli.io.infer.contents import assemble  # predict has no types to decide
    from dtcli.io.infer.scan import Scan

    with _opener(data, options, rewindable=True) as from_the_start:
        contents = assemble(Scan(from_the_start, keep_text))
        for text in contents.notes:
            note(text)
        if not is_path(data):
            from dtcli.io.formats.memory import with_label_type

            contents = contents._replace(table=with_label_type(contents.table, from_the_start()))
        if every_digit:
            from dtcli.io.values.exact import lost_digits

            contents = contents._replace(lost_digits=lost_digits(from_the_start(), contents.table))
        return contents


def read_like(schema: Schema, data: Data, options: ReadOptions, needed: Collection[int]) -> Table:
    """A table with exactly this schema. A `needed` attribute must be in the file; others may be absent."""
    with open_match(schema, data, options, needed, [*schema.inputs, schema.class_index]) as match:
        return match.whole_table()


@contextmanager
def open_match(
    schema: Schema,
    data: Data,
    options: ReadOptions,
    needed: Collection[int],
    wanted: Collection[int] = (),
    keep_blank: bool = False,
) -> Iterator["Match"]:
    """The source, ready to be read block by block as `schema` says. Notes on its cells come at the end."""
    from dtcli.io.match import Match

    names = [attribute.name for attribute in schema.attributes]
    with _opener(data, options, names, keep_blank) as open_source:
        match = Match(schema, open_source(), needed, wanted)
        for text in match.source.notes:
            note(text)
        yield match
        match.report()


def learning_fault(table: Table, options: ReadOptions) -> str | None:
    """Why no tree can be learned from the table, if none can."""
    target = table.schema.target
    subject, known = f"the class {quoted(target.name)}", ~table.missing(table.schema.class_index)
    other = "Pick another column with --class"
    if not known.any():
        return f"{subject} is missing in every row. {other}."
    if target.kind != "nominal" and not (target.kind == "numeric" and options.numeric_class):
        if target.kind == "numeric":
            other += ", use --algorithm cart to predict a quantity"
        retype = f"add {type_option(target.name, 'nominal')} if its values are labels"
        return f"{subject} is {target.kind}, not a set of labels. {other}, or {retype}."
    if len(target.values) > MAX_TRAINING_CLASSES:
        limit = f"the limit of {MAX_TRAINING_CLASSES:,}"
        return f"{subject} has {len(target.values):,} values, over {limit}. {other}."
    if not table.weights.any(where=known):
        return "every row that has a class has weight 0."
    return None


def check_times(contents: "Contents", if_missing: str) -> None:
    """Refuse times that put no row before another. `if_missing` is a note, with {} for the rows."""
    table = contents.table
    if table.times is None:
        return
    from dtcli.data import times

    name = quoted(table.time_name or "")
    if not times.have_order(table, table.all_rows()):
        raise DtreeError(
            f"{contents.name}: --time needs rows with a class at 2 or more times, but {name} has fewer. "
            "Name another column, or leave this one out with --ignore."
        )
    if missing := int(np.count_nonzero(np.isnan(table.times))):
        note(if_missing.format(f"{counted(missing, 'row')} with no {name}"))


def _learning_doubts(contents: "Contents", options: ReadOptions) -> Iterator[str]:
    attributes, target = contents.table.schema.attributes, contents.table.schema.target
    if strings := [a.name for a in attributes if a.kind == "string" and not a.ignored]:
        yield f"Left out {listed(strings)} as free text ({type_option(strings[0], 'nominal')} keeps it)."
    if contents.is_declared:
        return
    if options.class_column is None and (oddity := _class_oddity(contents.table)):
        yield f"The class {quoted(target.name)} {oddity} (--class picks another column)."


def _class_oddity(table: Table) -> str | None:
    """What suggests that the last column holds names or remarks, and was never meant as the class."""
    rows, labels = len(table), len(table.schema.target.values)
    if rows > 3 and labels in (1, rows):
        return "has one value" if labels == 1 else "differs in every row"
    if labels > 10 and 3 * labels > rows:
        return f"has {labels:,} values in {rows:,} rows"
    is_sparse = 2 * np.count_nonzero(table.missing(table.schema.class_index)) > rows
    return "is missing in most rows" if is_sparse else None


@contextmanager
def _opener(
    data: Data,
    options: ReadOptions,
    known: Collection[str] = (),
    keep_blank: bool = False,
    rewindable: bool = False,
) -> Iterator[Callable[[], Source]]:
    """Gives the source at its first row; if `rewindable`, as often as it is called."""
    if not is_path(data):
        from dtcli.io.formats.memory import open_memory

        in_memory = open_memory(data, options)
        yield lambda: in_memory
        return
    with open_binary(Path(data), rewindable) as file, ExitStack() as stack:
        start = file.tell() if rewindable else 0
        source: Source | None = None

        def from_the_start() -> Source:
            nonlocal source
            if isinstance(source, TextSource):  # typed sources start again by themselves
                file.seek(start)
                source = None
            if source is None:
                stream = Stream(file, name_of(Path(data)), options.encoding)
                source = open_file(stream, stack, options, known, keep_blank)
            return source

        yield from_the_start
