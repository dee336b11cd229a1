"""Putting a stored run into a project."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path


def install(office, name):
    stored = Path(__file__).with_name(name)
    shutil.copytree(stored / "_ct-workorders", office.orders, dirs_exist_ok=True)
    shutil.copytree(stored / "dot-tower", office.root / ".tower")


def sql(office, statement, *values):
    with closing(sqlite3.connect(office.journal)) as connection, connection:
        return connection.execute(statement, values).fetchall()
