"""What would happen to a file, with nothing moved or recorded."""

from datetime import date
from pathlib import Path
from typing import Any

from sortroom.findings import OBJECTION
from sortroom.index.documents import as_json
from sortroom.jobs import Job
from sortroom.mailroom import duplicates, parts, placing
from sortroom.mailroom.room import Mailroom
from sortroom.names import free_path, safe_name
from sortroom.routing.evidence import Evidence, Origin
from sortroom.work import tasks

ALWAYS_SHOWN = ("document_date", OBJECTION)


def origin_of(room: Mailroom, path: Path) -> Origin:
    """As if the file had arrived today: where it lies if that is an inbox, else in the first."""
    inbox = next((inbox for inbox in room.config.inbox if path.is_relative_to(inbox.path)), None)
    subfolder = "/".join(path.parent.relative_to(inbox.path).parts) if inbox else ""
    return Origin(path.name, (inbox or room.config.inbox[0]).name, subfolder, date.today().isoformat())


def preview(
    room: Mailroom, file: Path, *, complete: bool = False, pictures: Path | None = None
) -> dict[str, Any]:
    """The decision and the findings, in JSON's types. Drawings of the evidence go to `pictures`."""
    path = file.absolute()
    origin = origin_of(room, path)
    analysis = room.workers.examine(
        Job(str(path), origin, complete=complete, wanted=ALWAYS_SHOWN, split=True)
    )
    parts.discard(room.config, analysis)
    place = placing.judge(room, Evidence(origin, analysis.findings, room.directory), analysis)
    first = duplicates.known(room, analysis.sha256)[0]
    written = []
    if pictures and not analysis.unreadable:
        pictures.mkdir(exist_ok=True)
        for name, png in room.workers.call(tasks.draw, path, analysis.findings).items():
            target = free_path(pictures / safe_name(f"{path.stem}-{name}.png"))
            target.write_bytes(png)
            written.append(str(target))
    return {
        "file": str(file),
        **place.columns,
        "pages": analysis.pages,
        "path": room.config.relative(place.target),
        "duplicate_of": first and first.id,
        "findings": [as_json(finding) for finding in analysis.findings],
        "pictures": written,
    }
