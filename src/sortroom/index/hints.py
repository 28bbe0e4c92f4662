"""Keeping a database's planner off an index that would make it read most of a table."""

from typing import Any

from sqlalchemy import String
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class Unindexed(FunctionElement[str]):
    """A text column whose index SQLite must not use. PostgreSQL gets it plain, to see its statistics."""

    type = String()
    inherit_cache = True


@compiles(Unindexed)
def _plain(element: Unindexed, compiler: SQLCompiler, **options: Any) -> str:
    return compiler.process(element.clauses, **options)


@compiles(Unindexed, "sqlite")
def _joined_to_nothing(element: Unindexed, compiler: SQLCompiler, **options: Any) -> str:
    return f"({_plain(element, compiler, **options)} || '')"
