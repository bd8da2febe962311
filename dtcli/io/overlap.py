"""Holding a file of test rows to --group and --time: it shares no group with training, and comes later."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from dtcli.errors import DtreeError
from dtcli.io.infer.contents import Contents
from dtcli.io.infer.keys import group_key
from dtcli.io.options import ReadOptions
from dtcli.io.read import Data, is_path, read_contents
from dtcli.io.values.numbers import format_number
from dtcli.messages import argument, counted, quoted
from dtcli.runtime.feedback import note, notes_to


def refuse_overlap(training: Data, test: Data, options: ReadOptions, flag: str) -> None:
    """`flag` is the option that gave the `test` rows."""
    unchecked = f"The rows of {flag} were not checked against --group or --time"
    if any(is_path(it) and not Path(it).is_file() for it in (training, test)):
        note(f"{unchecked}, since only a file can be read twice.")
        return
    first = _read(training, replace(options, only=(options.group or options.time or "",)))
    try:
        second = _read(test, _as_in(first))
    except DtreeError as error:
        note(f"{unchecked}. {error}")
        return
    if (name := first.table.group_name) and options.group and (shared := _ids(first) & _ids(second)):
        fault = f"has {counted(len(shared), 'value')} of {quoted(name)} that training has too"
        raise _refusal(second, f"{fault}, such as {quoted(min(shared))}", "--group", name)
    if (name := first.table.time_name) and _starts_too_early(first, second):
        raise _refusal(second, f"has rows whose {quoted(name)} is before a training row's", "--time", name)


def _read(data: Data, options: ReadOptions) -> Contents:
    with notes_to(lambda _text: None):  # they come when the rows are read for use
        return read_contents(data, options, keep_text=False)


def _as_in(training: Contents) -> ReadOptions:
    """For reading the same two columns from a file whose others may differ."""
    table, options = training.table, training.options
    group, time = options.group and table.group_name, table.time_name
    return replace(
        options,
        group=group,
        time=time,
        only=(group or time or "",),
        class_column=table.schema.target.name,
        weight=None,
        ignore=(),
        types=tuple(it for it in options.types if it[0] == time),
        ordinals=tuple(it for it in options.ordinals if it[0] == time),
        dates=options.dates or (time and table.schema.attributes[_place(training, time)].date_order) or None,
    )


def _place(contents: Contents, name: str | None) -> int:
    return [it.name for it in contents.table.schema.attributes].index(name or "")


def _ids(contents: Contents) -> set[str]:
    at = _place(contents, contents.table.group_name)
    values = np.unique(contents.table.columns[at][~contents.table.missing(at)]).tolist()
    texts = map(contents.texts[at].__getitem__ if at in contents.texts else format_number, values)
    return {key for text in texts if (key := group_key(text, contents.options.keep_case)) is not None}


def _starts_too_early(training: Contents, test: Contents) -> bool:
    assert training.table.times is not None and test.table.times is not None
    last, first = np.fmax.reduce(training.table.times), np.fmin.reduce(test.table.times)
    old, new = (it.table.schema.attributes[_place(it, it.table.time_name)].values for it in (training, test))
    if old and new and old != new:  # each file has its own seasons, such as 2011-12
        return new[int(first)] < old[int(last)]
    return bool(first < last)


def _refusal(test: Contents, fault: str, flag: str, name: str) -> DtreeError:
    return DtreeError(
        f"{test.name} {fault}. Divide the rows with dtree split {flag} {argument(name)}, or give "
        f"--ignore {argument(name)} in place of {flag}."
    )
