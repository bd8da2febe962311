"""An option is a field of an `Options` class, made by `option`.

Its flag, its keyword, its checks and its line of help all come from that declaration.
"""

from collections.abc import Callable, Mapping
from dataclasses import FrozenInstanceError, dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, NamedTuple, TypeVar, dataclass_transform

from dtcli.errors import SettingsError
from dtcli.options.values import Choice, Number, Switch, Unfit, ValueType, plain

T = TypeVar("T")

# The headings of the help, in order. Any other comes after these.
SECTIONS = LEARNING, ENSEMBLES, SPLITS, STOPPING, PRUNING, COSTS, J48 = (
    "Learning",
    "Rules and ensembles",
    "Splits",
    "Stopping early",
    "Pruning",
    "Costs",
    "J48 behaviours (id3 and cart have none of them)",
)


class Need(NamedTuple):
    """What must hold of the settings for an option to have any effect."""

    words: str
    met: Callable[[Any], bool]

    def refusal(self, option: str) -> str:
        advice = "Leave it out, or change the other options."
        return f"{option} is for {self.words}, so it would do nothing here. {advice}"


class Option(NamedTuple):
    name: str  # the field, and the keyword
    section: str
    type: ValueType
    help: str
    default: Any = None  # None: left open
    singular: str = ""  # the flag's word, where that isn't the name: --cost for costs
    weka: str = ""  # Weka's spelling; of a switch, the one that turns the default around
    metavar: str = ""
    shortcuts: tuple[tuple[str, str], ...] = ()  # flags that each stand for one value
    needs: Need | None = None
    only_for: str = ""  # named by the refusal, where a learner lacks the option
    labels_only: bool = False  # it has no use if the class is a number

    @property
    def flag(self) -> str:
        return "--" + (self.singular or self.name).replace("_", "-")

    @property
    def negated(self) -> str:
        return "--no-" + self.flag.removeprefix("--")

    @property
    def label(self) -> str:
        """How a refusal names it: --confidence (-C)."""
        off = isinstance(self.type, Switch) and self.default
        return (self.negated if off else self.flag) + (f" ({self.weka})" if self.weka else "")

    @property
    def help_line(self) -> str:
        shown = self.default and isinstance(self.type, Number | Choice)
        return f"{self.help}  [default: {self.default}]" if shown else self.help

    def parse(self, text: str) -> Any:
        try:
            return self.type.parse(text)
        except Unfit as unfit:
            raise SettingsError(f"{self.flag} {unfit}.") from None

    def checked(self, value: Any) -> Any:
        """The value in the form that is kept. Raises SettingsError for a wrong type or range."""
        try:
            return None if value is None and self.default is None else self.type.checked(value)
        except Unfit as unfit:
            subject = self.name if isinstance(self.type, Switch) else self.flag  # no flag can get it wrong
            raise SettingsError(f"{subject} {unfit}.") from None

    def given(self, value: Any) -> Any:
        """The checked value of a caller's keyword. None leaves it at its default."""
        return self.default if value is None else self.checked(plain(value))

    def words(self, value: Any) -> list[str]:
        """What to type on the command line for this value."""
        if isinstance(self.type, Switch):
            return [self.flag if value else self.negated]
        return [word for text in self.type.texts(value) for word in (self.flag, text)]


def option(default: T, type: ValueType, section: str, help: str, **details: Any) -> T:
    """Declares a field. The `details` are Option's."""
    return field(default=default, metadata={Option: Option("", section, type, help, default, **details)})


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Options:
    """Each subclass is a frozen dataclass that holds only values of the right type and range.

    The methods are written here, since generating them for each class would slow every start.
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _defaults: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        dataclass(cls, init=False, repr=False, eq=False)
        cls._defaults = {it.name: it.default for it in fields(cls)}

    def __init__(self, **values: Any) -> None:
        if unknown := values.keys() - self._defaults.keys():
            raise TypeError(f"{type(self).__name__} has no option {min(unknown)!r}")
        vars(self).update(self._defaults | values)
        self.__post_init__()

    def __post_init__(self) -> None:
        for name, declared in self.options().items():
            if (value := getattr(self, name)) is not declared.default:
                vars(self)[name] = declared.checked(value)

    def __setattr__(self, name: str, value: Any) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    @classmethod
    @cache
    def options(cls) -> Mapping[str, Option]:
        """Those that it declares or inherits, by name."""
        return {it.name: it.metadata[Option]._replace(name=it.name) for it in fields(cls) if it.metadata}

    def unused(self, given: Mapping[str, Option], label: str) -> dict[str, str]:
        """The given options that would do nothing, each with its refusal. `label` names the table."""
        refusals = {}
        for name, it in given.items():
            if name not in self.options() and it.only_for:
                refusals[name] = (
                    f"{it.label} is for {it.only_for}, so it would do nothing here. Leave it out."
                )
            elif name not in self.options():
                refusals[name] = f"{label} has no use for {it.label}. Leave it out."
            elif (need := self.options()[name].needs) and not need.met(self):
                refusals[name] = need.refusal(it.label)
        return refusals
