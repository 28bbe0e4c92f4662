"""Alembic migrations. `sortroom.index.database` runs them when it opens an older index."""
