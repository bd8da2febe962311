"""What the kernels say of the cells in a block of lines.

The text is UTF-8 and ends with a line feed, which stops every scan. Cell c of row r is described by
spans[c, r] = (start, length); a negative length says why it has no text. Quotes and escapes are undone in
place, which can only shorten a cell. lines[r] is the row's line, counted from 0.

A splitter returns (rows, fault, values found). After a fault, lines[rows] is the line at fault.
"""

from typing import Any

import numpy as np

MISSING = -1  # ARFF's bare ?, or R's bare NA
OMITTED = -2  # left out of a sparse row

WRONG_COUNT, OPEN_QUOTE, TEXT_AFTER_QUOTE, BAD_BRACES, BAD_INDEX, SPARE_QUOTE, STRAY_QUOTES = range(1, 8)
FAULTS = {
    OPEN_QUOTE: "a quote opens and is never closed. Close it, or remove it.",
    TEXT_AFTER_QUOTE: (
        'text follows a closing quote. Quote the whole cell, and write a quote inside it as "".'
    ),
    BAD_BRACES: (
        "the braces make neither a sparse row, like {0 a, 3 b}, nor a weight, like {2}. Quote other braces."
    ),
    BAD_INDEX: "the indices of a sparse row must rise, from 0 to one less than the number of attributes.",
    SPARE_QUOTE: (
        'a quote is left over, so the \\" before it is ambiguous. Write a quote inside a cell as "".'
    ),
    STRAY_QUOTES: (
        "this quote and a later one enclose whole rows. Write out what a ditto mark stands for, or remove "
        "the stray quote. If it is one cell, take out its line breaks."
    ),
}


def windows_on(text: Any) -> np.ndarray:
    """Item i is text[i : i + 8] as one number, the first byte lowest. Nothing is copied."""
    return np.ndarray(max(len(text) - 7, 0), "<u8", text, strides=(1,))
