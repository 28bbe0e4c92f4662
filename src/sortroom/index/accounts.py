"""The desk's users and their tokens. Of a password or a token, only a hash is stored."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from sortroom.index.schema import tokens, users
from sortroom.words import name_key, storable


class TokenKind(StrEnum):
    API = "api"
    SESSION = "session"
    INVITATION = "invitation"


LIFETIMES = {TokenKind.SESSION: timedelta(days=30), TokenKind.INVITATION: timedelta(days=7)}
ID_LENGTH = 8  # characters of a token's hash, by which it is listed and revoked


@dataclass(frozen=True)
class Account:
    """A row of `users`."""

    key: str
    name: str
    departments: list[str] | None
    """None for a clerk."""
    password: str | None


@dataclass(frozen=True)
class Token:
    """A row of `tokens`."""

    sha256: str
    user_key: str | None
    """None for a session of the owner's."""
    kind: str
    label: str
    at: datetime

    @property
    def id(self) -> str:
        return self.sha256[:ID_LENGTH]


def every(connection: Connection) -> list[Account]:
    return [Account(*row) for row in connection.execute(select(users).order_by(users.c.key))]


def named(connection: Connection, name: str) -> Account | None:
    row = connection.execute(select(users).where(users.c.key == name_key(storable(name)))).first()
    return Account(*row) if row else None


def add(connection: Connection, name: str, departments: list[str] | None) -> None:
    connection.execute(insert(users), {"key": name_key(name), "name": name, "departments": departments})


def change(connection: Connection, account: Account, **columns: object) -> None:
    connection.execute(update(users).where(users.c.key == account.key).values(columns))


def remove(connection: Connection, account: Account) -> None:
    connection.execute(delete(users).where(users.c.key == account.key))


def _is_spent() -> ColumnElement[bool]:
    now = datetime.now(UTC)
    session, invitation = (
        (tokens.c.kind == kind) & (tokens.c.at < now - life) for kind, life in LIFETIMES.items()
    )
    return session | invitation


def add_token(
    connection: Connection, sha256: str, account: Account | None, kind: TokenKind, label: str = ""
) -> None:
    connection.execute(delete(tokens).where(_is_spent()))
    row = {"sha256": sha256, "user_key": account and account.key, "kind": kind, "label": label}
    connection.execute(insert(tokens), row | {"at": datetime.now(UTC)})


def token(connection: Connection, sha256: str, kind: TokenKind) -> Token | None:
    row = connection.execute(
        select(tokens).where(tokens.c.sha256 == sha256, tokens.c.kind == kind, ~_is_spent())
    ).first()
    return Token(*row) if row else None


def tokens_of(connection: Connection, account: Account, *kinds: TokenKind) -> list[Token]:
    own = select(tokens).where(tokens.c.user_key == account.key, tokens.c.kind.in_(kinds))
    return [Token(*row) for row in connection.execute(own.order_by(tokens.c.at))]


def remove_tokens(connection: Connection, these: list[Token]) -> None:
    connection.execute(delete(tokens).where(tokens.c.sha256.in_([each.sha256 for each in these])))
