"""Guessing what a source leaves open: types, missing values among labels, and identifiers."""

from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np

from dtcli.data.schema import Attribute, DateOrder
from dtcli.data.table import MISSING_CODE
from dtcli.io.gather import Labels
from dtcli.io.infer import identifiers, kinds
from dtcli.io.infer.contents import Assembly
from dtcli.io.values.dates import evident_order, months_like
from dtcli.io.values.numbers import is_number
from dtcli.io.values.spelling import LIKELY_MISSING, MISSING_WORDS, SPREADSHEET_ERRORS, without_weka_quotes
from dtcli.messages import argument, listed, quoted, type_option
from dtcli.runtime import scratch

if TYPE_CHECKING:
    from dtcli.io.values.time_readers import DateReader


class GuessingAssembly(Assembly):
    """Each guess that changes the result gets a note."""

    def _decide(self, columns: list[Labels]) -> None:
        undecided = []
        for column in columns:
            if self.source.declared and self.scan.stated_kind(column.column) != "time":
                self._keep_nominal(column, column.counts(), set())  # retyped numbers: 1 and 1.0 are one label
            else:
                undecided.append((column, column.counts()))
        self._refuse_repeated_header([column for column, _ in undecided])
        self._keep_labels([entry for entry in undecided if not self._convert(*entry)])
        if not self.source.declared:
            candidates = [at for at in self.scan.columns if at not in (self.roles.target, self.roles.weight)]
            self._order_months(candidates)
            candidates = [at for at in candidates if at not in (self.roles.group, self.roles.time)]
            self._find_groups(candidates)
            self._leave_out_identifiers(candidates)

    def _convert(self, column: Labels, counts: dict[str, int]) -> bool:
        """Keep the column as numbers or dates, if that is what it holds."""
        at, name = column.column, self.source.names[column.column]
        stated = self.scan.stated_kind(at)
        kind = stated or kinds.guess_kind(counts, at == self.roles.target)
        if not stated and at != self.roles.target and (reason := kinds.why_not_numbers(name, kind, counts)):
            self.notes.append(f"Read {quoted(name)} as labels: {reason}.")
        is_open_class = not stated and at == self.roles.target
        if kind == "numeric" and is_open_class and kinds.are_whole_labels(counts, self.options.numeric_class):
            if self.options.numeric_class and len(counts) > kinds.FEW_CLASSES:
                retype = type_option(name, "numeric")
                self.notes.append(
                    f"Read {quoted(name)} as {len(counts)} classes ({retype} predicts a number)."
                )
            self.missing_among_numbers |= {text for text in counts if text.lower() in MISSING_WORDS}
            return False
        may_be_class = self.options.class_column is not None or len(counts) <= kinds.FEW_CLASSES
        if kind in ("date", "time") and is_open_class and may_be_class:
            return False
        if kind not in ("numeric", "date", "time"):
            return False
        reader = self.scan.reader(at, kind)
        reader.can_retype = not stated
        if kind == "date":
            order = self.options.dates or evident_order(counts) or self._file_order
            cast("DateReader", reader).order = order
        self._keep_converted(
            reader, scratch.take(np.append(reader.convert(column.texts, column.lines), np.nan), column.values)
        )
        return True

    @cached_property
    def _file_order(self) -> DateOrder | None:
        """The order of day and month that the other columns show."""
        columns = [column for column in self.scan.columns.values() if isinstance(column, Labels)]
        return evident_order(text for column in columns for text in column.texts[:1000])

    def _keep_labels(self, columns: list[tuple[Labels, dict[str, int]]]) -> None:
        words: set[str] = set()
        has_missing_words = any(text.lower() in MISSING_WORDS for _, counts in columns for text in counts)
        if has_missing_words and not self.options.na:
            has_empty = any(sum(counts.values()) < len(column.values) for column, counts in columns) or any(
                np.isnan(values).any() for values in self.values.values() if values.dtype.kind == "f"
            )
            words = kinds.missing_among_labels(
                [counts for _, counts in columns], self.missing_among_numbers, has_empty
            )
            self._note_missing_words(
                words, [c for it, c in columns if not has_empty or it.column == self.roles.target]
            )
        for column, counts in columns:
            missing = words
            if column.column == self.roles.target and kinds.guess_kind(counts, is_class=True) != "numeric":
                # - is a class
                missing = {word for word in words if word.lower() in LIKELY_MISSING | SPREADSHEET_ERRORS}
            elif column.column == self.roles.target and not self.scan.stated_kind(column.column):
                missing = {text for text in counts if text.lower() in MISSING_WORDS}
            self._keep_nominal(
                column, {text: n for text, n in counts.items() if text not in missing}, missing
            )

    def _note_missing_words(self, missing: set[str], columns: list[dict[str, int]]) -> None:
        if guessed := sorted(word for word in missing if word.lower() not in SPREADSHEET_ERRORS):
            self.notes.append(f'Read {listed(guessed)} as missing, also among labels (--na "" keeps them).')
        kept = {
            text for texts in columns for text in texts if len(text) < 5 and text.lower() in LIKELY_MISSING
        }
        if doubtful := sorted(kept - missing):
            self.notes.append(
                f"Read {listed(doubtful)} as a label (--na {argument(doubtful[0])} makes it missing)."
            )

    def _keep_nominal(self, column: Labels, counts: dict[str, int], missing: set[str]) -> None:
        at, name = column.column, self.source.names[column.column]
        merged, ignore_case = kinds.merge_spellings(counts, self.options.keep_case)
        if slips := [label for label in merged if not is_number(label)]:
            more = f", and {len(slips) - 1} more alike" if len(slips) > 1 else ""
            change = f"{quoted(slips[0])} as {quoted(merged[slips[0]])}"
            self.notes.append(f"Read {change} in {quoted(name)}{more} (--keep-case keeps them apart).")
        labels = tuple(dict.fromkeys(str(merged.get(text, text)) for text in counts))
        remembered = sorted(
            {*missing, *self.options.na, *(["NA"] if self.source.bare_na else [])} - {"", *labels}
        )
        self.attributes[at] = Attribute(
            name,
            "nominal",
            tuple(without_weka_quotes(labels)),
            missing_words=tuple(remembered),
            ignore_case=ignore_case,
            spellings=tuple(map(str, merged)),
        )
        self.values[at] = column.values
        if len(labels) < len(column.lines):
            codes = {label: code for code, label in enumerate(labels)}
            recoded = [codes.get(merged.get(text, text), MISSING_CODE) for text in column.texts]
            self.values[at] = scratch.take(np.array([*recoded, MISSING_CODE], np.int32), column.values)

    def _order_months(self, columns: list[int]) -> None:
        for at in columns:
            attribute = self.attributes[at]
            if at in self.roles.kinds or at in self.scan.categories:
                continue
            if months := months_like(attribute.values):
                from dtcli.io.infer.ordinal import in_order

                ordered = in_order(self.source, attribute, self.values[at], months, is_declared=False)
                self.attributes[at], self.values[at] = ordered
                retype = type_option(attribute.name, "nominal")
                self.notes.append(f"Read {quoted(attribute.name)} as months, in order ({retype} doesn't).")

    def _refuse_repeated_header(self, columns: list[Labels]) -> None:
        """Joined files, if all their columns are labels, would otherwise gain a row of names."""
        lines = set()
        for column in columns:
            name, texts = self.source.names[column.column], column.texts
            lines.add(column.lines[texts.index(name)] if name in texts else None)
        if len(columns) > 1 and len(lines) == 1 and (line := lines.pop()) and self.options.header is None:
            raise self.source.error(
                line, "this repeats the header. Delete it, or add --no-header if both are data."
            )

    def _find_groups(self, columns: list[int]) -> None:
        """Leave out the ids that repeat. The one with the fewest values keeps its rows together.

        Not so with --group, nor with --time: a customer's past is known when their future is predicted.
        """
        roles, found = self.roles, []
        inputs = [at for at in columns if at not in self.texts]
        for at in columns:
            if at in roles.kinds or inputs == [at]:
                continue
            values = self.scan.columns[at].values if at in self.texts else self.values[at]
            others = (self.values[other] for other in (roles.target, *inputs) if other != at)
            is_first = at == self.source.first_column
            if (
                groups := identifiers.repeating_id(self.attributes[at], values, is_first, others)
            ) is not None:
                found.append((int(groups.max()), at, groups))
        for _, at, groups in sorted(found, key=lambda entry: entry[:2])[: max(len(inputs) - 1, 1)]:
            name, kind = self.attributes[at].name, self.attributes[at].kind
            if self.group_column is not None or roles.time is not None:
                if at in inputs:
                    self._leave_out(at, kind)
                continue
            self.groups, self.group_column = groups, at
            if at in inputs:
                self._leave_out(at, kind, "an id that repeats, and kept each one's rows in one fold")
            else:
                retype = type_option(name, "string")
                self._note_for_learning(
                    f"Kept the rows of each {quoted(name)} in one fold ({retype} doesn't)."
                )

    def _leave_out_identifiers(self, columns: list[int]) -> None:
        inputs = [at for at in columns if at not in self.texts and not self.attributes[at].ignored]
        stated = {*self.roles.kinds, *self.scan.categories}
        found = [at for at in inputs if at not in stated and self._is_identifier(at)]
        if len(found) == len(inputs):  # with nothing else to learn from, a counter goes before text does
            found = [at for at in found if self.attributes[at].kind == "numeric"][: len(inputs) - 1]
        for at in found:
            self._leave_out(at, self.attributes[at].kind)

    def _is_identifier(self, at: int) -> bool:
        return identifiers.is_identifier(self.attributes[at], self.values[at], at == self.source.first_column)
