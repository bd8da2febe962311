"""SQLite, DuckDB and a PostgreSQL server, each with the ways in which it loads a CSV file."""

import csv
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pandas as pd
import psycopg
from support.drawing import require


@contextmanager
def postgres_server():
    """A connection to a new server in a temporary folder, which listens only on a socket there."""
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    initdb = shutil.which("initdb", path=os.pathsep.join(folders))
    programs = Path(require(os.name == "posix" and initdb, "PostgreSQL's initdb")).resolve().parent
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *args):
            command = [programs / program, "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C")
        run("pg_ctl", "start", "-l", "log", "-o", f"-k {folder} -p 5432 -c listen_addresses= -c fsync=off")
        try:
            with psycopg.connect(
                host=folder, port=5432, user="test", dbname="postgres", autocommit=True
            ) as it:
                it.execute("SET TIME ZONE 'Asia/Kolkata'; SET statement_timeout = '60s'; SET jit = off")
                yield it
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def read(path):
    with open(path, encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    return names, rows


def create(names, types):
    columns = ('"{}" {}'.format(name.replace('"', '""'), types.get(name, "TEXT")) for name in names)
    return f"CREATE TABLE data ({', '.join(columns)})"


def column(cursor):
    return [row[0] for row in cursor.fetchall()]


def in_sqlite(query, path, types, setup=""):
    """As its shell's .import does: every cell is handed over as text."""
    names, rows = read(path)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(create(names, types))
        database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(names))})", rows)
        database.executescript(setup)
        return column(database.execute(query))


def through_pandas(query, path):
    with closing(sqlite3.connect(":memory:")) as database:
        pd.read_csv(path).to_sql("data", database)
        return column(database.execute(query))


def in_duckdb(query, path):
    with duckdb.connect() as database:
        database.execute("CREATE TABLE data AS FROM read_csv(?, header = true)", [str(path)])
        return column(database.execute(query))


def in_postgres(server, query, path, types, setup=""):
    with server.transaction(force_rollback=True):
        server.execute(create(read(path)[0], types))
        with server.cursor().copy("COPY data FROM STDIN (FORMAT csv, HEADER)") as copy:
            copy.write(Path(path).read_bytes())
        server.execute(setup)
        return column(server.execute(query))
