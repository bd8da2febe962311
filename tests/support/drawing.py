"""What the tests of pictures share."""

import os
from xml.etree import ElementTree

import pytest

HOSTILE = [
    "</script><img src=x onerror=document.title=1>",
    "O'Brien",
    'a"b\\',
    "<!-- &amp; ]]>",
    "$x^$ ${y} \\N",
    "_清晰\uffff",
    "W" * 70,
    "line\nbreak\x1b[31m",
]


def require(found, what):
    """Skips the test without `what`, but not in CI."""
    if not found:
        (pytest.fail if os.environ.get("DTREE_MUST_DRAW") else pytest.skip)(f"needs {what}")
    return found


def texts(svg):
    return [it.text for it in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]
