"""The desk's pages."""

from collections import defaultdict
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from sortroom import senders
from sortroom.findings import OBJECTION, Finding, best
from sortroom.index import Document, overview, spreadsheet
from sortroom.index.documents import in_force
from sortroom.jobs import Group
from sortroom.mailroom import Mailroom, discovery
from sortroom.status import FOLDERS, By, Status
from sortroom.words import storable
from sortroom_daemon.desk.context import Health, Room, Search, sample_id

router = APIRouter(include_in_schema=False)
NAMED = 5  # files of a group
RESULTS = 20  # on a page
MOST_GROUPS = 60
GUESSES = ("sender", "sender_suggestion", OBJECTION)

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"sample_id": sample_id, "OWN": senders.OWN}
_templates.filters |= {
    "box": lambda box: ",".join(f"{value:.4f}" for value in box),
    "when": lambda moment: f"{moment.astimezone():%Y-%m-%d %H:%M}",
    "number": "{:,}".format,
    "sentence": lambda text: (
        f"{text[:1].upper()}{text[1:]}{'' if text.endswith('.') else '.'}" if text else ""
    ),
}


def render(request: Request, template: str, values: dict[str, Any], status: int = 200) -> HTMLResponse:
    state = request.app.state
    shared = {
        "csrf": state.csrf,
        "pauses": state.pulse.pauses,
        "in_review": state.room.index.count(Status.REVIEW),
        "departments": state.room.departments(),
        "relative": state.room.config.relative,
    }
    return HTMLResponse(storable(_templates.get_template(template).render(shared | values)), status)


@router.get("/")
def home(request: Request, room: Room, pulse: Health) -> Response:
    period = overview.recent(room.index)
    values = {
        "period": period,
        "tallest": max(1, *(sum(day.values()) for day in period.per_day.values())),
        "backlog": {"inbox": pulse.waiting, **overview.backlog(room.index)},
        "failed": room.index.count(Status.FAILED),
        "failures": room.index.search(status=Status.FAILED, limit=8),
        "inboxes": [inbox.name for inbox in room.config.inbox],
    }
    return render(request, "overview.html", values)


@router.get("/review")
def next_in_review(request: Request, room: Room, after: int = 0, before: int | None = None) -> Response:
    if id := overview.next_in_review(
        room.index, after if before is None else before, backwards=before is not None
    ):
        return RedirectResponse(f"/review/{id}", 303)
    return render(request, "cleared.html", {})


def _sample_behind(room: Mailroom, finding: Finding) -> senders.Sample | None:
    """The sample that matched or, failing that, another of the same sender."""
    own = (
        [sample for sample in sender.samples if not sample.own]
        if (sender := room.directory.named(finding.value))
        else []
    )
    name = str(finding.details.get("sample", "")).rpartition("/")[2]
    return min(own, key=lambda sample: sample.path.name != name, default=None)


def _about(room: Mailroom, document: Document) -> dict[str, Any]:
    findings = room.index.findings(document.id)
    return {
        "document": document,
        "findings": findings,
        "present": room.has_file(document),
        "marks": [
            f for key in ("sender", "document_date", "stamp_date") if (f := best(findings, key)) and f.box
        ],
    }


@router.get("/review/{id}")
def review(request: Request, room: Room, id: int) -> Response:
    document = room.index.document(id)
    if document.status != Status.REVIEW:
        return RedirectResponse(f"/documents/{id}", 303)
    values = _about(room, document)
    findings: list[Finding] = values["findings"]
    guesses: dict[str, tuple[Finding, senders.Sender]] = {}
    for found in sorted(findings, key=lambda f: f.key != "sender"):
        sender = room.directory.named(found.value) if found.key in GUESSES and not found.overruled else None
        if sender and sender.departments:
            guesses.setdefault(sender.id, (found, sender))
    name = best(findings, "printed_name")
    values |= {
        "suggestions": [(guess, sender, _sample_behind(room, guess)) for guess, sender in guesses.values()],
        "doubts": [f for f in findings if f.key in GUESSES[1:]],
        "name": name.value if name else "",
        "page": next((f.page for f in findings if f.key in ("logo", "printed_name")), None) or 1,
        "date_doubt": best(findings, "date_doubt"),
        "dates": list(dict.fromkeys(f.value for f in findings if f.key == "date_candidate"))[:4],
    }
    return render(request, "review.html", values)


@lru_cache(maxsize=1)
def _groups(room: Mailroom, pile: frozenset[int], unindexed: int) -> list[Group]:
    """Kept until the pile changes, or more of it has been read."""
    return discovery.discover(room)[:MOST_GROUPS] if pile else []


@router.get("/groups")
def groups(request: Request, room: Room) -> Response:
    found = _groups(room, frozenset(room.index.ids(Status.REVIEW)), overview.backlog(room.index)["unindexed"])
    return render(
        request,
        "groups.html",
        {"groups": [([*map(room.index.document, g.documents[:NAMED])], g) for g in found]},
    )


@router.get("/documents/{id}")
def document(request: Request, room: Room, id: int) -> Response:
    values = _about(room, shown := room.index.document(id))
    match = best((f for f in values["findings"] if "sample" in f.details), "sender")
    sample = _sample_behind(room, match) if match else None
    history = room.index.history(id)
    overruled = (
        sample
        and any(e.actor == By.LOGO and e.event == Status.FILED for e in history)
        and shown.department != sample.department
    )
    values |= {"history": history, "text": room.index.text(id), "culprit": sample if overruled else None}
    return render(request, "document.html", values | {"last_step": next(reversed(in_force(history)), None)})


@router.get("/search")
def search(request: Request, room: Room, filters: Search) -> Response:
    found = filters.search(room, RESULTS + 1)
    asked = {key: value for key, value in vars(filters).items() if value and key != "offset"}
    query = urlencode(asked, doseq=True)
    near = (
        []
        if found
        else [(text, urlencode(asked | {"q": text}, doseq=True)) for text in filters.suggest(room)]
    )
    values = {"filters": filters, "found": found[:RESULTS], "more": len(found) > RESULTS, "step": RESULTS}
    return render(
        request,
        "search.html",
        values
        | {"senders": room.index.names("sender"), "statuses": [*FOLDERS], "query": query, "near": near},
    )


@router.get("/search.csv")
def export(room: Room, filters: Search) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="sortroom.csv"'}
    return Response(
        b"".join(
            spreadsheet.lines(room.index.records(filters.search(room, None), filters.keys), filters.keys)
        ),
        media_type="text/csv",
        headers=headers,
    )


@router.get("/senders")
def taught(request: Request, room: Room) -> Response:
    tree: dict[str, dict[str, list[senders.Sample]]] = defaultdict(dict)
    for sender in room.directory.senders:
        for department in sender.departments or [sender.department]:
            tree[department][sender.name] = sender.samples
    return render(request, "senders.html", {"tree": tree, "counts": room.index.counts("sender")})
