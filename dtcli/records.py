"""Frozen dataclasses that share their methods, for the classes that every run loads.

`dataclass` compiles six methods for each class, which takes about a millisecond.
"""

from dataclasses import MISSING, FrozenInstanceError, dataclass, fields
from functools import cache
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False)
def record(cls: type[T]) -> type[T]:
    """As `dataclass(frozen=True, eq=False)`: an instance equals only itself."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or dataclass would work out a signature to put there
    dataclass(cls, init=False, repr=False, eq=False)
    return _with(cls, __init__=_init, __repr__=_repr, __setattr__=_refuse, __delattr__=_refuse)


@dataclass_transform(frozen_default=True)
def value_record(cls: type[T]) -> type[T]:
    """As `dataclass(frozen=True)`: instances with equal fields are equal."""
    return _with(record(cls), __eq__=_equals, __hash__=lambda self: hash(_values(self)))


def _with(cls: type[T], **methods: Any) -> type[T]:
    for name, method in methods.items():
        setattr(cls, name, method)
    return cls


@cache
def _fields(cls: Any) -> dict[str, Any]:
    return {it.name: it for it in fields(cls)}


def _init(self: Any, /, *ordered: Any, **named: Any) -> None:
    cls, own = self.__class__, vars(self)
    given = dict(zip(_fields(cls), ordered, strict=False), **named)
    if len(given) < len(ordered) + len(named):
        raise TypeError(f"{cls.__name__} got too many values")
    for name, field in _fields(cls).items():
        own[name] = given.pop(name, field.default)
        if own[name] is MISSING:
            if field.default_factory is MISSING:
                raise TypeError(f"{cls.__name__} needs {name!r}")
            own[name] = field.default_factory()
    if given:
        raise TypeError(f"{cls.__name__} has no field {min(given)!r}")
    if hasattr(self, "__post_init__"):
        self.__post_init__()


def _values(self: Any) -> tuple[Any, ...]:
    return tuple(map(vars(self).get, _fields(self.__class__)))


def _equals(self: Any, other: object) -> bool:
    return type(other) is type(self) and _values(other) == _values(self)


def _repr(self: Any) -> str:
    shown = (f"{name}={getattr(self, name)!r}" for name in _fields(self.__class__))
    return f"{type(self).__name__}({', '.join(shown)})"


def _refuse(self: Any, name: str, *_value: Any) -> None:
    raise FrozenInstanceError(f"{type(self).__name__} is frozen, so {name!r} can't change")
