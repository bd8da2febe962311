"""What the user may say about exported code. Loads no numpy."""

from typing import Any, NamedTuple

from dtcli.errors import SettingsError
from dtcli.options.table import Option
from dtcli.options.values import Names, Switch, Text
from dtcli.ranking.options import THRESHOLD

KEEP = Option(
    "keep", "Options", Names(), "Put these columns of the input first, as typed.", (), metavar="NAMES"
)
SQL_OPTIONS = [
    KEEP._replace(help="sql: put these columns of the table first."),
    Option("table", "Options", Text(), "sql: read this table, or schema.table.", "data", metavar="NAME"),
    Option("parse_text", "Options", Switch(), "sql: also read text such as $1,200 or 1 March 2024.", False),
]


class Query(NamedTuple):
    """What the code is asked for."""

    keep: tuple[str, ...] = ()
    table: str = "data"
    parse_text: bool = False
    threshold: float | None = None

    @classmethod
    def taken_from(cls, keywords: dict[str, Any]) -> "Query":
        """Takes its own out of the keywords."""
        given = [(it, keywords.pop(it.name, None)) for it in (*SQL_OPTIONS, THRESHOLD)]
        return cls(**{it.name: it.given(value) for it, value in given if value is not None})

    def check(self, form: str) -> None:
        """Refuse what this format has no use for."""
        for option in SQL_OPTIONS:
            if form != "sql" and getattr(self, option.name) != option.default:
                raise SettingsError(f"{option.flag} is for --format sql, not {form}. Leave it out.")
        if self.threshold is not None and form not in ("sql", "python"):
            raise SettingsError(f"--threshold is for --format sql and python, not {form}. Leave it out.")


USUAL_QUERY = Query()
