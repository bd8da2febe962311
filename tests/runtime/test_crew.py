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


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_ahead_keeps_the_order_and_draws_only_a_few_items_early(jobs):
    drawn = []

    def items():
        for number in range(200):
            drawn.append(number)
            yield number

    with threads.limit(jobs):
        for at, square in enumerate(crew.ahead(lambda it: it * it, items(), 3)):
            assert square == at * at
            assert len(drawn) <= at + 3
    assert at == 199


@pytest.mark.parametrize(("divisors", "error"), [([1, 1, 0, 1], ZeroDivisionError), ([1, 1], OSError)])
def test_ahead_gives_what_precedes_an_error_first(divisors, error):
    def items():
        yield from divisors
        raise OSError

    results = []
    with threads.limit(4), pytest.raises(error):
        results.extend(crew.ahead(lambda it: 1 / it, items(), 8))
    assert results == [1, 1]
