import pickle
from dataclasses import FrozenInstanceError, field, replace
from functools import cached_property

import pytest

from dtcli.records import record, value_record


@value_record
class Point:
    x: int
    y: int = 0

    @cached_property
    def total(self):
        return self.x + self.y


@record
class Bag:
    items: list = field(default_factory=list)


def test_equal_fields_make_equal_values_whatever_they_have_cached():
    point = Point(1, y=2)

    assert point.total == 3
    assert {point, replace(Point(1), y=2), pickle.loads(pickle.dumps(point))} == {Point(1, 2)}
    assert point != Point(2, 1)
    assert repr(point) == "Point(x=1, y=2)"


def test_a_plain_record_equals_only_itself_and_has_its_own_default():
    assert Bag() != Bag()
    assert Bag().items == []
    assert Bag().items is not Bag().items


def test_fields_cannot_change():
    with pytest.raises(FrozenInstanceError):
        Point(1).x = 2


@pytest.mark.parametrize(
    ("ordered", "named"), [((), {}), ((1, 2, 3), {}), ((1,), {"x": 1}), ((1,), {"z": 1})]
)
def test_wrong_arguments_are_refused(ordered, named):
    with pytest.raises(TypeError):
        Point(*ordered, **named)
