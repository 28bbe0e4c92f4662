import re

from fastapi.routing import iter_route_contexts

from sortroom_daemon.desk import app
from sortroom_daemon.desk.guard import OPEN


def routes(id):
    """The method and address of every route that needs a user, for one document."""
    values = {"id": id, "page": 1, "size": "thumbnail"}
    found = iter_route_contexts(app.routes(None, None, "").routes)
    every = [(method, route.path) for route in found for method in route.methods or () if method != "HEAD"]
    return [
        (method, re.sub(r"{(\w+)}", lambda name: str(values[name[1]]), path))
        for method, path in every
        if path not in (*OPEN, "/healthz")
    ]
