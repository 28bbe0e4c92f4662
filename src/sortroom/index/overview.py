"""Figures about the whole index, for `sortroom status`, the desk and metrics."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from sqlalchemy import func, select

from sortroom.index.reading import Index
from sortroom.index.schema import LARGEST_ID, arrivals, chores, documents
from sortroom.status import By, Status
from sortroom.words import storable


@dataclass(frozen=True)
class Period:
    per_day: dict[str, dict[str, int]]
    """Scans by local day of arrival, then by status. Every day is present, oldest first."""
    per_department: dict[str, int]
    unaided: float | None
    """Of the scans that were filed or sent to review, the share filed with no person's help."""


def backlog(index: Index) -> dict[str, int]:
    """How many documents wait for their full text, and how many actions wait to be done."""
    c = chores.c
    counts = select(func.count(c.document_id.distinct()).filter(c.action.is_(None)), func.count(c.action))
    with index.database.read() as connection:
        unindexed, actions = connection.execute(counts).one()
    return {"unindexed": unindexed, "actions": actions}


def next_in_review(index: Index, start: int, *, backwards: bool = False) -> int | None:
    """The id after `start` in the review pile, or before it, going round at the end."""
    id = documents.c.id + 0  # keeps the planner on the index of statuses, off the long rows
    nearest = select((func.max if backwards else func.min)(id)).where(documents.c.status == Status.REVIEW)
    start = min(max(start, 0), LARGEST_ID)
    with index.database.read() as connection:
        found = connection.scalar(
            nearest.where(id < start if backwards else id > start)
        ) or connection.scalar(nearest)
    return int(found) if found else None


def recent(index: Index, days: int = 14) -> Period:
    d = documents.c
    per_day: dict[str, dict[str, int]] = {}
    per_department: dict[str, int] = {}
    unaided = 0
    with index.database.read() as connection:
        for day in (date.today() - timedelta(ago) for ago in reversed(range(days))):
            start, end = (datetime.combine(day + timedelta(n), time()).astimezone(UTC) for n in (0, 1))
            groups = (d.status, d.department, d.decided_by)
            counted = select(*groups, func.count()).where(d.received_at >= start, d.received_at < end)
            statuses = per_day[day.isoformat()] = {}
            for status, department, decided_by, count in connection.execute(counted.group_by(*groups)):
                if decided_by == By.IMPORT:  # old mail, which people have sorted
                    continue
                statuses[status] = statuses.get(status, 0) + count
                if status == Status.FILED:
                    per_department[department] = per_department.get(department, 0) + count
                    unaided += count * (decided_by != By.PERSON)
    handled = sum(day.get(Status.FILED, 0) + day.get(Status.REVIEW, 0) for day in per_day.values())
    return Period(per_day, per_department, unaided / handled if handled else None)


def arrived(index: Index, inbox: str, name: str, since: datetime) -> int | None:
    """The first document that has come under a name since then."""
    a = arrivals.c
    same = select(a.document_id).where(
        a.name == storable(name), a.inbox == inbox, a.subfolder == "", a.at >= since
    )
    with index.database.read() as connection:
        id: int | None = connection.scalar(same.order_by(a.id).limit(1))
    return id
