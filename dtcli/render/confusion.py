"""The confusion matrix, for any number of classes."""

from collections.abc import Iterator, Sequence

from dtcli.evaluate.confusion import Confusion
from dtcli.render.grid import grid
from dtcli.render.screen import Screen, Span, width_of
from dtcli.render.text import amount

GLANCEABLE_CLASSES = 8  # with more, the commonest mistakes are listed too
DRAWABLE_CLASSES = 50  # with more, only they are
LISTED_MISTAKES = 5


def confusion_lines(confusion: Confusion, classes: Sequence[str], screen: Screen) -> Iterator[str]:
    names = [screen.text(name) for name in classes]
    yield screen.paint("Confusion matrix", "bold underline")
    if len(names) <= DRAWABLE_CLASSES:
        yield from matrix_lines(confusion, classes, screen)
    else:
        yield from screen.paragraph(
            f"{len(names):,} classes are too many to draw. --format json has the matrix."
        )
    if len(names) > GLANCEABLE_CLASSES and (pairs := confusion.mistakes(LISTED_MISTAKES)):
        arrow = screen.signs(" → ")
        body = [[Span(names[a] + arrow + names[p]), Span(amount(confusion.matrix[a, p]))] for a, p in pairs]
        yield ""
        yield screen.paint("Commonest mistakes", "bold underline")
        yield from grid(screen, [f"actual{arrow}predicted", "rows"], body)


def matrix_lines(confusion: Confusion, classes: Sequence[str], screen: Screen) -> Iterator[str]:
    """A row per true class. Columns are headed by the names if those fit, and otherwise by numbers."""
    names = headings = [screen.text(name) for name in classes]
    corner = "actual \\ predicted"
    total = Span(amount(confusion.total), "bold")
    predicted = [Span(amount(weight), "bold") for weight in confusion.predicted.tolist()]

    def spare(headings: list[str], gap: int) -> int:
        columns = sum(max(width_of(h), len(p.text)) + gap for h, p in zip(headings, predicted, strict=True))
        return screen.width - max(map(width_of, [corner, *names])) - columns - max(len(total.text), 5) - gap

    digits = len(str(len(names)))
    if spare(names, 2) < 0 and max(map(width_of, names)) > 3:
        headings = [str(number) for number in range(1, len(names) + 1)]
        names = [f"{number:>{digits}} {name}" for number, name in zip(headings, names, strict=True)]

    nothing = Span(screen.signs("·") if len(names) > GLANCEABLE_CLASSES else "0", "dim")
    body = [
        [
            Span(name),
            *(
                Span(amount(weight), "bold green" if column == row else "red") if weight else nothing
                for column, weight in enumerate(confusion.matrix[row].tolist())
            ),
            Span(amount(actual), "bold"),
        ]
        for row, (name, actual) in enumerate(zip(names, confusion.actual.tolist(), strict=True))
    ]
    footer = [Span("total", "bold"), *predicted, total]
    return grid(screen, [corner, *headings, "total"], body, footer, gap=2 if spare(headings, 2) >= 0 else 1)
