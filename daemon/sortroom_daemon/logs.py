"""The log: one line for each scan, as text or as JSON."""

import json
import logging
import sys
from datetime import UTC, datetime

from sortroom.config import Config
from sortroom.index import Document
from sortroom.words import printable

log = logging.getLogger("sortroom")


class _Handler(logging.Handler):
    """Looks up stderr for each line, since a progress bar replaces it to stay below the log."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        at, message = datetime.fromtimestamp(record.created, UTC), record.getMessage()
        trace = logging.Formatter().formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            entry = {
                "time": at.isoformat(timespec="milliseconds"),
                "level": record.levelname.lower(),
                "message": message,
            }
            line = json.dumps(entry | getattr(record, "scan", {}) | ({"traceback": trace} if trace else {}))
        else:
            level = "" if record.levelno == logging.INFO else f"{record.levelname.lower()}: "
            line = f"{at.astimezone():%Y-%m-%d %H:%M:%S} {level}{printable(message)}\n{trace}".rstrip()
        try:
            print(line, file=sys.stderr, flush=True)
        except OSError:  # a log on a full disk must not stop intake
            return


def configure(config: Config) -> None:
    logging.basicConfig(handlers=[_Handler(config.log_format == "json")], level=logging.WARNING, force=True)
    log.setLevel(logging.INFO)


def placed(document: Document, config: Config) -> None:
    path = config.relative(document.path)
    scan = {
        key: getattr(document, key)
        for key in ("id", "original_name", "status", "sender", "department", "reason")
    }
    arguments = (document.status, document.id, document.original_name, path, document.reason)
    log.info("%s #%d %s -> %s (%s)", *arguments, extra={"scan": {**scan, "path": path}})
