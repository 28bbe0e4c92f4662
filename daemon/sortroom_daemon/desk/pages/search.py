"""Search, its spreadsheet, and the trash."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response

from sortroom.errors import SortroomError, Unavailable
from sortroom.index import spreadsheet
from sortroom.index.search import MOST_COUNTED
from sortroom.status import DATE_SOURCES, FOLDERS, Status
from sortroom_daemon.desk.context import Room, Search, Seeing
from sortroom_daemon.desk.pages.scan import TYPES
from sortroom_daemon.desk.rendering import render

router = APIRouter()
RESULTS = 25  # on a page


@router.get("/search")
def search(request: Request, sight: Seeing, filters: Search) -> Response:
    asked = {
        key: value for key, value in vars(filters).items() if value and value != [""] and key != "offset"
    }
    found, total, near, mistake = [], 0, [], ""
    try:
        found = filters.search(sight, RESULTS + 1)
        total = filters.total(sight) if filters.offset or len(found) > RESULTS else len(found)
        near = [] if total else filters.suggest(sight)
    except Unavailable:
        raise
    except SortroomError as error:  # shown under the form, which keeps what was typed
        mistake = str(error)
    ids = [document.id for document in found[:RESULTS]]
    values = {
        "filters": filters,
        "query": urlencode(asked, doseq=True),
        "mistake": mistake,
        "found": found[:RESULTS],
        "fields": sight.index.values(ids, ["document_type", "total", "currency"]),
        "seen": sight.index.last_events(ids),
        "total": total,
        "is_capped": total >= MOST_COUNTED,
        "more": len(found) > RESULTS,
        "offset": filters.offset,
        "step": RESULTS,
        "near": [(text, urlencode(asked | {"q": text}, doseq=True)) for text in near],
        "choices": {
            "sender": sight.names("sender"),
            "department": sight.names("department"),
            "status": [*FOLDERS, Status.WAITING],
            "document_type": TYPES,
            "date_source": DATE_SOURCES,
        },
    }
    return render(request, "search.html", values, 400 if mistake else 200)


@router.get("/search.csv")
def export(sight: Seeing, filters: Search) -> Response:
    records = sight.index.records(filters.search(sight, None), filters.keys)
    headers = {"Content-Disposition": 'attachment; filename="sortroom.csv"'}
    return Response(
        b"".join(spreadsheet.lines(records, filters.keys)), media_type="text/csv", headers=headers
    )


@router.get("/trash")
def trash(request: Request, room: Room, offset: Annotated[int, Query(ge=0, le=10**9)] = 0) -> Response:
    found = room.index.search(status=Status.DELETED, sort="arrival", offset=offset, limit=RESULTS + 1)
    values = {"found": found[:RESULTS], "more": len(found) > RESULTS, "offset": offset, "step": RESULTS}
    seen = room.index.last_events([document.id for document in found])
    return render(request, "trash.html", values | {"seen": seen, "total": room.index.count(Status.DELETED)})
