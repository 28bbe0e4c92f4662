"""Documents, findings, history, the filing journal, chores and the full-text index."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

DOCUMENT_INDEXES = {
    "sha256": ["sha256"],
    "original_id": ["original_id"],
    "date": ["date", "id"],
    "sender": ["sender", "date", "id", "status", "department"],
    "department": ["department", "date", "id", "status", "sender"],
    "status": ["status", "date", "id", "department", "sender"],
    "senders_seen": ["status", "senders_seen"],
    "received": ["received_at", "status", "department", "decided_by"],
}
ABOUT = "original_name || ' ' || coalesce(sender, '') || ' ' || coalesce(keywords, '')"
SEARCHED = "original_name, sender, department, status, date, keywords, text"
ENTER = "INSERT INTO search(rowid, about, text, facets) SELECT * FROM searchable WHERE id = new.id"
LEAVE = """INSERT INTO search(search, rowid, about, text, facets)
    SELECT 'delete', * FROM searchable WHERE id = old.id"""
SQLITE = [
    f"""CREATE VIEW searchable AS SELECT id, {ABOUT} AS about, text,
        's' || hex(sender) || ' d' || hex(department) || ' t' || hex(status)
        || ' y' || substr(date, 1, 4) || ' m' || substr(date, 1, 4) || substr(date, 6, 2) AS facets
        FROM documents""",
    """CREATE VIRTUAL TABLE search USING fts5(about, text, facets, content=searchable, content_rowid=id,
        tokenize='unicode61 remove_diacritics 2', columnsize=0)""",
    f"CREATE TRIGGER search_insert AFTER INSERT ON documents BEGIN {ENTER}; END",
    f"CREATE TRIGGER search_delete BEFORE DELETE ON documents BEGIN {LEAVE}; END",
    f"CREATE TRIGGER search_leave BEFORE UPDATE OF {SEARCHED} ON documents BEGIN {LEAVE}; END",
    f"CREATE TRIGGER search_enter AFTER UPDATE OF {SEARCHED} ON documents BEGIN {ENTER}; END",
    *(
        f"""CREATE TRIGGER history_{change.lower()} BEFORE {change} ON history
            BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"""
        for change in ("UPDATE", "DELETE")
    ),
]
POSTGRESQL = [
    # A tsvector holds at most 1 MB. The patterns drop accents, then split words where FTS5 does.
    r"""CREATE FUNCTION plain_words(text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
        SELECT regexp_replace(regexp_replace(normalize(left($1, 300000), NFD), '[\u0300-\u036f]', '', 'g'),
        '[\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u00bf]+', ' ', 'g') $$""",
    f"""ALTER TABLE documents ADD COLUMN words tsvector GENERATED ALWAYS AS
        (to_tsvector('simple', plain_words({ABOUT} || ' ' || coalesce(text, '')))) STORED""",
    "CREATE INDEX ix_documents_words ON documents USING gin (words)",
    """CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN RAISE EXCEPTION 'history is append-only'; END $$""",
    """CREATE TRIGGER history_change BEFORE UPDATE OR DELETE ON history
        FOR EACH ROW EXECUTE FUNCTION refuse_change()""",
]


def _columns(kind: type[sa.types.TypeEngine], names: str, *, required: bool = False) -> list[sa.Column]:  # type: ignore[type-arg]
    return [sa.Column(name, kind, nullable=not required) for name in names.split()]


def _child_table(name: str, *columns: sa.Column, autoincrement: bool = False) -> None:  # type: ignore[type-arg]
    parent = sa.ForeignKey("documents.id", ondelete="CASCADE")
    op.create_table(
        name,
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("document_id", sa.Integer, parent, nullable=False, index=True),
        *columns,
        sqlite_autoincrement=autoincrement,
    )


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer, primary_key=True),
        *_columns(sa.Text, "original_name path sha256", required=True),
        *_columns(sa.BigInteger, "size"),
        *_columns(sa.Text, "status", required=True),
        *_columns(sa.Text, "reason decided_by sender department"),
        *_columns(sa.Float, "confidence"),
        *_columns(sa.Integer, "pages"),
        *_columns(sa.Text, "document_date stamp_date stamp_time"),
        *_columns(sa.Text, "date date_source", required=True),
        *_columns(sa.DateTime, "received_at", required=True),
        *_columns(sa.Text, "inbox subfolder", required=True),
        sa.Column("original_id", sa.Integer, sa.ForeignKey("documents.id")),
        *_columns(sa.Text, "senders_seen"),
        *_columns(sa.JSON, "analyzed", required=True),
        *_columns(sa.Text, "keywords text"),
    )
    for name, columns in DOCUMENT_INDEXES.items():
        op.create_index(f"ix_documents_{name}", "documents", columns)
    _child_table(
        "findings",
        *_columns(sa.Text, "key value folded", required=True),
        *_columns(sa.Float, "confidence", required=True),
        *_columns(sa.Integer, "page"),
        *_columns(sa.Float, "x y width height"),
        *_columns(sa.Text, "analyzer version", required=True),
        *_columns(sa.JSON, "details", required=True),
        *_columns(sa.LargeBinary, "data", required=True),
    )
    op.create_index("ix_findings_value", "findings", ["key", "folded", "document_id"])
    _child_table(
        "history",
        *_columns(sa.DateTime, "at", required=True),
        *_columns(sa.Text, "event path", required=True),
        *_columns(sa.Text, "actor reason"),
        *_columns(sa.JSON, "previous"),
        *_columns(sa.Integer, "undoes"),
    )
    _child_table(
        "moves",
        *_columns(sa.LargeBinary, "source", required=True),
        *_columns(sa.Text, "target token", required=True),
        *_columns(sa.JSON, "outcome", required=True),
        *_columns(sa.Boolean, "committed", required=True),
    )
    _child_table(
        "chores",
        *_columns(sa.Text, "action"),
        *_columns(sa.Integer, "attempts", required=True),
        sa.Column("due_at", sa.DateTime, nullable=False, index=True),
        autoincrement=True,
    )
    for statement in SQLITE if op.get_bind().dialect.name == "sqlite" else POSTGRESQL:
        op.get_bind().exec_driver_sql(statement)
