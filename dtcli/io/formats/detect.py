"""Telling a file's format by its content. Each format's module is loaded only if the file may need it."""

from collections.abc import Collection
from contextlib import ExitStack

from dtcli.io.options import ReadOptions
from dtcli.io.source import Source
from dtcli.io.text.stream import Stream


def open_file(
    stream: Stream, stack: ExitStack, options: ReadOptions, known: Collection[str], keep_blank: bool
) -> Source:
    """`known` holds the column names of a model, if it is read for one. `stack` closes what is opened."""
    if stream.is_parquet:
        from dtcli.io.formats.parquet import ParquetSource

        return ParquetSource(stream.name, stack.enter_context(stream.as_file()), options)
    if stream.is_workbook:
        from dtcli.io.formats.workbook import open_workbook

        return open_workbook(stream, options, known, keep_blank)
    line = b"".join(stream.first_lines(1)).strip()
    if line[:1] in (b"", b"%", b"@"):
        from dtcli.io.formats.arff import ArffSource, is_arff

        if is_arff(stream):
            return ArffSource(stream, options, for_model=bool(known))
    from dtcli.io.formats import foreign, orange
    from dtcli.io.formats.delimited import DelimitedSource

    if options.delimiter is None and options.skip is None:
        foreign.refuse_text(bytes(stream.buffer[:4096]), stream.name)
    if options.header is False or _may_be_c45(stream.name, line):
        from dtcli.io.formats import c45

        if c45_source := c45.open_source(stream, options, known, keep_blank):
            return c45_source
    source = orange.open_source(stream, options, known, keep_blank)
    return source or DelimitedSource(stream, options, known, keep_blank)


def _may_be_c45(name: str, first_line: bytes) -> bool:
    is_named = name.lower().removesuffix(".gz").endswith((".data", ".test", ".cases"))
    return is_named or not first_line or b"|" in first_line or first_line.endswith(b".")
