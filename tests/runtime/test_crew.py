import threading

import pytest

from dtcli.runtime import crew, threads


def test_items_run_side_by_side_and_answer_in_order():
    all_here = threading.Barrier(3, timeout=30)

    def square(number):
        all_here.wait()
        return number**2, threads.jobs()

    with threads.limit(3):
        assert crew.each(square, range(6)) == [(number**2, 1) for number in range(6)]


def test_an_error_reaches_the_caller_and_the_crew_goes_on():
    with threads.limit(2):
        with pytest.raises(ZeroDivisionError):
            crew.each(lambda number: 1 / number, [3, 2, 1, 0])
        assert crew.each(abs, [-1, -2]) == [1, 2]
