"""What the user may say about a query. Loads no numpy."""

from typing import Any, NamedTuple

from dtcli.options.table import Option
from dtcli.options.values import Names, Switch, Text

KEEP = Option("keep", "Options", Names(), "Put these columns of the input first, as typed.", (), metavar="NAMES")
SQL_OPTIONS = [
    KEEP._replace(help="sql: put these columns of the table first."),
    Option("table", "Options", Text(), "sql: read this table, or schema.table.", "data", metavar="NAME"),
    Option("parse_text", "Options", Switch(), "sql: also read text such as $1,200 or 1 March 2024.", False),
]


class Query(NamedTuple):
    keep: tuple[str, ...] = ()
    table: str = "data"
    parse_text: bool = False

    @classmethod
    def taken_from(cls, keywords: dict[str, Any]) -> "Query":
        """Takes its own out of the keywords."""
        given = [(it, keywords.pop(it.name, None)) for it in SQL_OPTIONS]
        return cls(**{it.name: it.given(value) for it, value in given if value is not None})
