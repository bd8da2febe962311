"""--monotone, and what it means for the columns of a table."""

from typing import Any

from dtcli.data.schema import Schema
from dtcli.errors import SettingsError
from dtcli.learn.learner import Learner
from dtcli.learn.shared import CostOptions
from dtcli.messages import listed, quoted
from dtcli.options.table import LEARNING, Options, option
from dtcli.options.values import Pairs, Unfit, ValueType

_DIRECTIONS = {"+": "+", "1": "+", "+1": "+", "-": "-", "-1": "-"}
_NO_AND_YES = ("0", "1"), ("0.0", "1.0"), ("-1", "1"), ("no", "yes"), ("n", "y"), ("false", "true")


class _Direction(ValueType):
    def parse(self, text: str) -> str:
        return self.checked(text)

    def checked(self, value: Any) -> str:
        if str(value) not in _DIRECTIONS:
            raise Unfit("+ or - after each name", value)
        return _DIRECTIONS[str(value)]


class _Directions(Pairs):
    def parse(self, text: str) -> tuple[Any, ...]:
        try:
            return super().parse(text)
        except Unfit:
            raise Unfit("a name, = and + or -, such as income=-", text) from None


class MonotoneOptions(Options):
    """The attributes that the answer must rise or fall with."""

    # fmt: off
    monotone: tuple[tuple[str, str], ...] = option(
        (), _Directions(_Direction()), LEARNING,
        "compact and --gradient-boost: as NAME grows, the number or --positive's probability never falls (+) "
        "or rises (-).",
        metavar="NAME=+|-", only_for="--algorithm compact and --gradient-boost")
    # fmt: on
    positive: str | None = None  # the call's own --positive

    def directions(self, schema: Schema) -> list[int]:
        """By input: 1 if the number, or the second class's rate, may not fall; -1 if not rise; or 0."""
        signs = dict.fromkeys(schema.inputs, 0)
        for name, direction in self.monotone:
            at, sign = schema.input_named(name, "--monotone"), 1 if direction == "+" else -1
            if schema.attributes[at].kind == "nominal" and not schema.attributes[at].ordered:
                raise SettingsError(
                    f"--monotone: the values of {quoted(name)} have no order. Give them one with --ordinal."
                )
            if signs[at] == -sign:
                raise SettingsError(f"--monotone gives {quoted(name)} both + and -. Give one.")
            signs[at] = sign
        turned = self.monotone and not schema.regression and self._constrained_class(schema) == 0
        return [-it if turned else it for it in signs.values()]

    def _constrained_class(self, schema: Schema) -> int:
        from dtcli.ranking.positive import positive_label

        if len(schema.classes) != 2:
            raise SettingsError(
                f"--monotone needs a number or two classes, but {quoted(schema.target.name)} has "
                f"{len(schema.classes)}. Leave it out."
            )
        if (label := positive_label(schema, self.positive)) is not None:
            return label
        names = [it.lower() for it in schema.classes]
        for no, yes in _NO_AND_YES:
            if {no, yes} == {*names}:
                return names.index(yes)
        raise SettingsError(
            f"--monotone is about the probability of one class. Name it with --positive: "
            f"the classes are {listed(schema.classes)}."
        )


class MonotoneLearner(Learner, CostOptions, MonotoneOptions):
    """Learns classes or a number, and can keep to --monotone."""

    @property
    def recorded(self) -> dict[str, Any]:
        """A field that is no option is left out unless it is set."""
        return {name: it for name, it in vars(self).items() if it or name in self.options()}

    @property
    def takes_numbers(self) -> bool:
        return True

    def check_against(self, schema: Schema) -> None:
        super().check_against(schema)
        self.directions(schema)  # for its refusals
