"""From templates to pages."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from sortroom.senders import OWN
from sortroom.status import Status
from sortroom.words import name_key, storable
from sortroom_daemon.desk import wording
from sortroom_daemon.desk.context import sample_id

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"sample_id": sample_id, "name_key": name_key, "OWN": OWN}
_templates.filters |= {
    "box": lambda box: ",".join(f"{value:.4f}" for value in box),
    "when": lambda moment: f"{moment.astimezone():%Y-%m-%d %H:%M}",
    "number": "{:,}".format,
    "counted": lambda number, noun: f"{number:,} {noun}{'s' * (number != 1)}",
}


def bare(template: str, values: dict[str, Any], status: int = 200) -> HTMLResponse:
    """For a stranger, who is told nothing about the workspace."""
    shared: dict[str, Any] = {
        "user": None,
        "csrf": "",
        "pauses": [],
        "departments": [],
        "said": wording.sentence,
    }
    return HTMLResponse(storable(_templates.get_template(template).render(shared | values)), status)


def render(request: Request, template: str, values: dict[str, Any], status: int = 200) -> HTMLResponse:
    room, user = request.app.state.room, request.state.user
    shared = {
        "user": user,
        "csrf": request.state.csrf,
        "plain": lambda text: wording.plain(text, room.config),
        "said": lambda text: wording.sentence(wording.plain(text, room.config)),
    }
    if user and user.is_clerk:
        shared |= {
            "pauses": request.app.state.pulse.pauses,
            "in_review": room.index.count(Status.REVIEW),
            "departments": room.departments(),
        }
    return bare(template, shared | values, status)
