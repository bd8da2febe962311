"""A model as one SELECT for SQLite, DuckDB and PostgreSQL.

A query has three parts: it reads the table's cells, scores them by a plain CASE, a sum of them or a
recursive walk, and chooses the answer.
"""

from dtcli.render.code.sql.select import sql_lines

__all__ = ["sql_lines"]
