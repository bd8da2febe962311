"""Weka's ARFF, and KEEL's dialect of it: the header is read here, and the rows by kernels/arff.py."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

from dtcli.data.schema import Attribute
from dtcli.data.table import Ints
from dtcli.errors import DtreeError
from dtcli.io.options import ReadOptions
from dtcli.io.text.cells import FAULTS, OPEN_QUOTE
from dtcli.io.text.kernels.arff import split_arff, token_text
from dtcli.io.text.source import TextSource
from dtcli.io.text.stream import ENCODING_ADVICE, Stream
from dtcli.limits import MAX_HEADER_BYTES, MAX_LINE_BYTES
from dtcli.messages import quoted, type_option

TOKEN = re.compile(rb"""%.*|[{}]|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|['"]|[^\x00- ,%'"{}]+""")
PREAMBLE = re.compile(rb"(?:\s++|%.*+)*+")
DATA = re.compile(rb"[ \t]*+@data(?=[ \t]++[^\s%])", re.IGNORECASE)
WIDE_COMMA = "，".encode()
WIDE_SIGNS = r"""('[^']*+'|"[^"]*+")|[｛｝\u3000]"""
GROUP_COMMENT = re.compile(rb"^% ?dtree group: *(\S.*?)\s*$", re.MULTILINE)
SAMPLE_BYTES = 2**16
KEYWORD = re.compile(rb"@(?:relation|attribute)(?:[\s'\"]|\xe3\x80\x80)", re.IGNORECASE)


def is_arff(stream: Stream) -> bool:
    """Whether the first line that isn't blank or a comment is an ARFF declaration."""
    while True:
        preamble = PREAMBLE.match(stream.buffer)
        start = preamble.end() if preamble else 0
        if stream.buffer.find(b"\n", start) >= 0 or stream.ended or len(stream.buffer) > MAX_LINE_BYTES:
            return bool(KEYWORD.match(stream.buffer, start))
        stream.read_more()


def group_comment(name: str) -> bytes:
    """The line, before @relation, that names the column of groups. Other programs skip it."""
    return f"% dtree group: {' '.join(name.split())}\n".encode()


class ArffSource(TextSource):
    has_weights = True

    def __init__(self, stream: Stream, options: ReadOptions, for_model: bool = False) -> None:
        super().__init__(stream, options)
        attributes: dict[str, Attribute] = {}
        roles: dict[bytes, list[str]] = {}
        preamble = PREAMBLE.match(stream.buffer)
        comment = GROUP_COMMENT.search(bytes(preamble[0]) if preamble else b"")
        while True:
            stream.skip(PREAMBLE, MAX_HEADER_BYTES)
            line, tokens = stream.line, self._next_tokens()
            keyword = tokens[0].lower() if tokens else None
            if keyword == b"@data" and not tokens[1:]:
                break
            if keyword == b"@relation":
                self.title = b" ".join(map(token_text, tokens[1:])).decode(errors="replace")
            elif keyword == b"@attribute":
                attribute = self._attribute(line, tokens[1:])
                if attributes.setdefault(attribute.name, attribute) is not attribute:
                    raise self.error(line, f"{quoted(attribute.name)} is declared twice. Rename one of them.")
                self.check_width(len(attributes))
            elif keyword in (b"@inputs", b"@input", b"@outputs", b"@output"):
                roles[keyword] = [token_text(token).decode(errors="replace") for token in tokens[1:]]
            elif keyword:
                found = quoted(tokens[0].decode(errors="replace"))
                raise self.error(line, f"expected @attribute or @data, but found {found}.")
        if not attributes:
            raise self.error(line, "no @attribute comes before @data.")
        self.names, self.declared = list(attributes), list(attributes.values())
        if roles:
            from dtcli.io.formats import keel

            self.options = keel.with_roles(options, self.name, self.names, roles, for_model)
        if comment and not for_model:
            self._take_group(comment[1].decode(errors="replace").split())
        if any("，" in value for attribute in self.declared for value in attribute.values):
            self._split_wide_values()

    def _take_group(self, words: list[str]) -> None:
        """As with an id that is guessed, options that give the column or the folds another use come first."""
        options = self.options
        if options.group is not None or options.time is not None:
            return
        used = {options.class_column, options.weight, *dict(options.types), *dict(options.ordinals)}
        for name in [it for it in self.names if it.split() == words and it not in used][:1]:
            self.options = replace(options, group=name)
            self.notes.append(
                f"Kept the rows of each {quoted(name)} together ({type_option(name, 'string')} doesn't)."
            )

    def split(self, text: bytearray, spans: Ints, lines: Ints) -> tuple[int, int, int]:
        if WIDE_COMMA[0] in text and WIDE_COMMA in text:
            text[:] = b"\n".join(map(self._with_plain_commas, bytes(text).split(b"\n")))
        return split_arff(memoryview(text), memoryview(spans), memoryview(lines))

    def clean(self, texts: list[str | None]) -> list[str | None]:
        return [None if text in self.options.na else text for text in texts] if self.options.na else texts

    def omitted(self, column: int) -> str | None:
        if column == len(self.names):
            return "1"
        attribute = self.declared[column]
        if attribute.kind == "date":
            from dtcli.io.values.dates import EPOCH_TEXT

            return EPOCH_TEXT
        first = attribute.values[0] if attribute.values else None
        return {"numeric": "0", "nominal": first, "string": ""}[attribute.kind]

    def _with_plain_commas(self, line: bytes) -> bytes:
        """Full-width commas separate the values of a row that would otherwise have too few."""
        if WIDE_COMMA not in line:
            return line
        tokens = [token for token in TOKEN.findall(line) if not token.startswith(b"%")]
        if len(tokens) >= len(self.names) or b"{" in tokens[:1]:
            return line
        return b",".join(token if token[0] in b"'\"" else token.replace(WIDE_COMMA, b",") for token in tokens)

    def _split_wide_values(self) -> None:
        """Weka leaves a full-width comma inside a value unquoted, so the first rows decide."""
        self.stream.fill(SAMPLE_BYTES)
        lines = map(self._with_plain_commas, bytes(self.stream.buffer[:SAMPLE_BYTES]).split(b"\n"))
        rows = [row for line in lines if len(row := TOKEN.findall(line)) >= len(self.names)]
        declared = list(self.declared)
        for at, attribute in enumerate(declared):
            seen = {token_text(row[at]).decode(errors="replace") for row in rows}
            values: list[str] = []
            for value in attribute.values:
                parts = [part for part in value.split("，") if part]
                is_list = value not in seen and not seen.difference(attribute.values).isdisjoint(parts)
                values += parts if is_list else [value]
            declared[at] = replace(attribute, values=tuple(dict.fromkeys(values)))
        self.declared = declared

    def _next_tokens(self) -> list[bytes]:
        stream = self.stream
        while not (end := stream.buffer.find(b"\n", 0, MAX_LINE_BYTES) + 1):
            if len(stream.buffer) > MAX_LINE_BYTES:
                raise self.long_line()
            if stream.ended:
                raise DtreeError(f"{self.name}: the file ends before its @data line.")
            stream.read_more()
        if stream.taken + end > MAX_HEADER_BYTES:
            raise self.error(
                stream.line, f"the header is larger than the limit of {MAX_HEADER_BYTES >> 20} MB."
            )
        if data := DATA.match(stream.buffer):  # the first row may follow on the same line
            return [bytes(stream.take(data.end(), 0)).strip()]
        tokens = []
        for found in TOKEN.finditer(_with_plain_signs(bytes(stream.take(end, 1)))):
            tokens.append(found[0])
            if found[0] in (b"'", b'"'):  # never closed
                break
        return [token for token in tokens if not token.startswith(b"%")]

    def _attribute(self, line: int, tokens: list[bytes]) -> Attribute:
        if len(tokens) < 2 or tokens[0] in (b"{", b"}"):
            raise self.error(line, "@attribute needs a name and a type, like: @attribute age numeric")
        if len(tokens) > 4 and tokens[-3::2] == [b"{", b"}"]:
            tokens = tokens[:-3]  # the attribute's own weight, which trees don't use
        if b"'" in tokens or b'"' in tokens:
            raise self.error(line, FAULTS[OPEN_QUOTE])
        try:
            name, kind, *rest = (token_text(token).decode() for token in tokens)
        except UnicodeDecodeError:
            raise self.error(line, f"this is not UTF-8. {ENCODING_ADVICE}") from None
        match kind.lower():
            case "{":
                if tokens[-1] != b"}" or b"}" in tokens[2:-1] or b"{" in tokens[2:]:
                    raise self.error(line, f"the values of {quoted(name)} must end the line with one }}.")
                if twice := [value for value, count in Counter(rest[:-1]).items() if count > 1]:
                    advice = "Remove one, or quote values that hold spaces."
                    raise self.error(line, f"{quoted(name)} declares {quoted(twice[0])} twice. {advice}")
                return Attribute(name, "nominal", tuple(rest[:-1]))
            case "string":
                return Attribute(name, "string")
            case "date":
                from dtcli.io.values.dates import ARFF_DEFAULT, pattern_fault

                pattern = " ".join(rest) or ARFF_DEFAULT
                if fault := pattern_fault(pattern):
                    raise self.error(line, f"the date pattern {quoted(pattern)} {fault}.")
                return Attribute(name, "date", date_pattern=pattern)
            case "relational":
                advice = "Flatten it into ordinary attributes first."
                raise self.error(line, f"{quoted(name)} is relational, which a tree can't test. {advice}")
            case other if re.match(r"(numeric|real|integer)($|[\[(])", other):
                return Attribute(name, "numeric")
        advice = "Use numeric, string, date or {values}, and quote a name that holds spaces."
        raise self.error(line, f"{quoted(name)} has the unknown type {quoted(kind)}. {advice}")


def _with_plain_signs(line: bytes) -> bytes:
    """A declaration with ASCII for the full-width braces and spaces that it can't do without."""
    if line.isascii() or (len(line.split()) > 2 and (b"{" in line or "｛".encode() not in line)):
        return line
    text = line.decode(errors="surrogateescape")
    plain = re.sub(WIDE_SIGNS, lambda sign: sign[1] or unicodedata.normalize("NFKC", sign[0]), text)
    return plain.encode(errors="surrogateescape")
