"""The desk's users: their rights, passwords and tokens. None of this can be undone."""

import hashlib
import logging
import secrets
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from sortroom.errors import Forbidden, NotFound, SortroomError
from sortroom.index import accounts
from sortroom.index.accounts import Account, Token, TokenKind
from sortroom.mailroom import Mailroom
from sortroom.operations.acting import OWNER, User, department_named
from sortroom.operations.rights import require_owner
from sortroom.status import By
from sortroom.words import name_key, printable, storable

if TYPE_CHECKING:
    from argon2 import PasswordHasher

log = logging.getLogger("sortroom")
LONGEST_NAME, SHORTEST_PASSWORD = 60, 10  # characters
TOKEN_BYTES = 32


def add_user(
    room: Mailroom, user: User, name: str, departments: Iterable[str] = (), *, clerk: bool = False
) -> list[str]:
    """Returns the departments that no folder, sender or rule names yet."""
    require_owner(user)
    name = " ".join(unicodedata.normalize("NFC", printable(name)).split())
    if not 0 < len(name) <= LONGEST_NAME or name_key(name) in ("", OWNER.name, *By):
        raise SortroomError(f"A user cannot be called {name!r}.")
    own, new = _departments(room, departments, clerk)
    with room.index.database.write() as connection:
        if known := accounts.named(connection, name):
            raise SortroomError(f"There is a user called {known.name} already.")
        accounts.add(connection, name, own)
    log.info("%s added the user %s", user.name, name)
    return new


def set_rights(
    room: Mailroom, user: User, name: str, departments: Iterable[str] = (), *, clerk: bool = False
) -> list[str]:
    """They hold from the user's next request on. Returns the same as `add_user`."""
    require_owner(user)
    own, new = _departments(room, departments, clerk)
    with room.index.database.write() as connection:
        accounts.change(connection, _account(connection, name), departments=own)
    log.info("%s changed the rights of %s", user.name, name)
    return new


def _departments(room: Mailroom, names: Iterable[str], clerk: bool) -> tuple[list[str] | None, list[str]]:
    named = dict(department_named(room, name) for name in names)
    if clerk and named:
        raise SortroomError("A clerk sees every department, so name none.")
    return None if clerk else [*named], [*filter(None, named.values())]


def remove_user(room: Mailroom, user: User, name: str) -> None:
    """With all their sessions and tokens. The history keeps their name."""
    require_owner(user)
    with room.index.database.write() as connection:
        accounts.remove(connection, _account(connection, name))
    log.info("%s removed the user %s", user.name, name)


def list_users(room: Mailroom, user: User, name: str | None = None) -> list[tuple[Account, list[Token]]]:
    """All or one of them, each with their API tokens."""
    require_owner(user, unless_named=name)
    with room.index.database.read() as connection:
        found = [_account(connection, name)] if name else accounts.every(connection)
        return [(each, accounts.tokens_of(connection, each, TokenKind.API)) for each in found]


def _account(connection: Connection, name: str) -> Account:
    if account := accounts.named(connection, name):
        return account
    raise NotFound(f"No user is called {name!r}.")


def _digest(token: str, secret: str = "") -> str:
    return hashlib.sha256(storable(secret + token).encode()).hexdigest()


def _issue(
    connection: Connection, account: Account | None, kind: TokenKind, label: str = "", secret: str = ""
) -> str:
    token = secrets.token_hex(TOKEN_BYTES)
    accounts.add_token(connection, _digest(token, secret), account, kind, printable(label)[:LONGEST_NAME])
    return token


def add_token(room: Mailroom, user: User, name: str, label: str = "") -> str:
    """For the API, with that user's rights. It cannot be shown again."""
    require_owner(user, unless_named=name)
    with room.index.database.write() as connection:
        return _issue(connection, _account(connection, name), TokenKind.API, label)


def revoke_tokens(room: Mailroom, user: User, name: str, id: str | None = None) -> int:
    """One API token or, with no id, all of them and every session. Returns how many."""
    require_owner(user, unless_named=name)
    with room.index.database.write() as connection:
        own = accounts.tokens_of(connection, _account(connection, name), *TokenKind)
        if not (chosen := [token for token in own if id in (None, token.id)]) and id:
            raise NotFound(f"{name} has no token {id}.")
        accounts.remove_tokens(connection, chosen)
    return len(chosen)


def invite(room: Mailroom, user: User, name: str) -> str:
    """A token with which that user sets a password, once. It replaces an earlier one."""
    require_owner(user)
    with room.index.database.write() as connection:
        account = _account(connection, name)
        accounts.remove_tokens(connection, accounts.tokens_of(connection, account, TokenKind.INVITATION))
        return _issue(connection, account, TokenKind.INVITATION)


@cache
def _hasher() -> PasswordHasher:
    from argon2 import PasswordHasher

    return PasswordHasher()


def _typed(password: str) -> str:
    return unicodedata.normalize("NFKC", storable(password))


def holder(room: Mailroom, token: str, kind: TokenKind, secret: str = "") -> User | None:
    """Whose token it is, with their rights as they are now. A session holds only under the same `secret`."""
    with room.index.database.read() as connection:
        if not (found := accounts.token(connection, _digest(token, secret), kind)):
            return None
        return _user(_account(connection, found.user_key)) if found.user_key else OWNER


def _user(account: Account) -> User:
    return User(
        account.name, None if account.departments is None else tuple(account.departments), is_owner=False
    )


def with_password(room: Mailroom, name: str, password: str) -> User:
    """An unknown name takes as long as a wrong password, and gets the same answer."""
    from argon2.exceptions import VerificationError

    with room.index.database.read() as connection:
        account = accounts.named(connection, name)
    if not (account and account.password):
        _hasher().hash(_typed(password))
    else:
        with suppress(VerificationError):
            _hasher().verify(account.password, _typed(password))
            return _user(account)
    raise Forbidden("That name and password do not go together.")


def set_password(room: Mailroom, user: User, password: str) -> None:
    """Their own. It ends their sessions and spends their invitation."""
    if len(password) < SHORTEST_PASSWORD:
        raise SortroomError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    hashed = _hasher().hash(_typed(password))
    with room.index.database.write() as connection:
        accounts.change(connection, account := _account(connection, user.name), password=hashed)
        accounts.remove_tokens(connection, accounts.tokens_of(connection, account, *accounts.LIFETIMES))


def start_session(room: Mailroom, user: User, secret: str) -> str:
    with room.index.database.write() as connection:
        account = None if user.is_owner else _account(connection, user.name)
        return _issue(connection, account, TokenKind.SESSION, secret=secret)


def end_session(room: Mailroom, token: str, secret: str) -> None:
    with room.index.database.write() as connection:
        found = accounts.token(connection, _digest(token, secret), TokenKind.SESSION)
        accounts.remove_tokens(connection, [found] if found else [])
