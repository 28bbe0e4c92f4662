"""Who may see and do what. Nothing else decides it.

The owner and clerks see everything. A member sees the filed documents of their own departments.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Concatenate

from sortroom.errors import Forbidden, NotFound
from sortroom.findings import OBJECTION, PROBLEM, Finding
from sortroom.index import Document, Event, Index
from sortroom.index.documents import Link, as_json
from sortroom.mailroom import Mailroom
from sortroom.operations.acting import User
from sortroom.status import Status
from sortroom.words import name_key

ROUTING_KEYS = ("sender", "department")
ABOUT_OTHERS = ("logo", "sender_suggestion", OBJECTION, "department", "attachment", PROBLEM)
"""Findings that can name another department's senders or files."""


def require_clerk(user: User) -> None:
    if not user.is_clerk:
        raise Forbidden("Only a clerk can do that.")


def require_owner(user: User, *, unless_named: str | None = None) -> None:
    if not user.is_owner and name_key(user.name) != name_key(unless_named or ""):
        raise Forbidden("Only the owner can do that.")


def for_clerks[**Arguments, Result](
    operation: Callable[Concatenate[Mailroom, User, Arguments], Result],
) -> Callable[Concatenate[Mailroom, User, Arguments], Result]:
    @wraps(operation)
    def checked(
        room: Mailroom, user: User, /, *arguments: Arguments.args, **options: Arguments.kwargs
    ) -> Result:
        require_clerk(user)
        return operation(room, user, *arguments, **options)

    return checked


def may_see(user: User, status: str, department: str | None) -> bool:
    own = map(name_key, user.departments or ())
    return user.is_clerk or (
        status == Status.FILED and department is not None and name_key(department) in own
    )


@dataclass(frozen=True)
class Sight:
    """The index as one user may see it."""

    index: Index
    user: User

    def find(self, id: int | None) -> Document | None:
        return next((d for d in self.index.find(id or 0) if may_see(self.user, d.status, d.department)), None)

    def document(self, id: int) -> Document:
        """Another department's document is refused exactly like one that does not exist."""
        if document := self.find(id):
            return document
        raise NotFound(f"There is no document {id}.")

    def search(self, text: str, **options: Any) -> list[Document]:
        return self.index.search(text, within=self.user.departments, **options)

    def total(self, text: str, **filters: Any) -> int:
        return self.index.total(text, within=self.user.departments, **filters)

    def suggest(self, text: str, **filters: Any) -> list[str]:
        return self.index.suggest(text, within=self.user.departments, **filters)

    def names(self, column: str) -> list[str]:
        return self.index.names(column, within=self.user.departments)

    def require_keys(self, wanted: list[str]) -> None:
        """For the findings that a search names."""
        for key in () if self.user.is_clerk else set(wanted).intersection(ABOUT_OTHERS):
            raise Forbidden(f"Only a clerk can search by {key}.")

    def findings(self, document: Document) -> list[Finding]:
        found = self.index.findings(document.id)
        if self.user.is_clerk:
            return found
        return [replace(f, details={}) for f in found if f.key not in ABOUT_OTHERS and not f.overruled]

    def history(self, document: Document) -> list[Event]:
        """For a member, only the steps that left it in one of their departments."""
        events = self.index.history(document.id)
        if self.user.is_clerk:
            return events
        outcomes = [*(event.previous or {} for event in events[1:]), vars(document)]
        return [
            replace(event, previous=None)
            for event, after in zip(events, outcomes, strict=False)
            if may_see(self.user, after.get("status", ""), after.get("department"))
        ]

    def links(self, document: Document) -> list[Link]:
        return [
            k for k in self.index.links(document.id) if self.find(k.document_id) and self.find(k.target_id)
        ]

    def describe(self, id: int) -> dict[str, Any]:
        document = self.document(id)
        if self.user.is_clerk:
            return self.index.describe(id)
        return self.index.describe(id) | {
            "findings": [*map(as_json, self.findings(document))],
            "history": [*map(as_json, self.history(document))],
            "links": [*map(as_json, self.links(document))],
        }
