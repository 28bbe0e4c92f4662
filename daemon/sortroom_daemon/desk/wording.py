"""Messages as a clerk needs them: without the server's paths, its commands or a validator's terms."""

import re
from collections.abc import Mapping
from typing import Any

from sortroom.config import Config
from sortroom.words import storable

FOR_THE_DESK = {
    r"run `sortroom retry`": "retry it",
    r"[^.;:]*`sortroom [^`]*`[^.;]*\.?": "",
    r"limits\.(\w+) \(([^)]*)\)": r"the limit on \1 (\2)",
    r"\[Errno \d+\] | \(\w+\.py, line \d+\)|`": "",
    r"(?<![^\s'\"(])/(?:[^\s/:]+/)+(?=[^\s/])": "",  # the folders of any other absolute path
}
PROBLEMS = {
    "missing": "is missing",
    "string_too_short": "is empty",
    "too_short": "is empty",
    "string_too_long": "is too long",
}


def plain(text: object, config: Config) -> str:
    message = storable(str(text or ""))
    if "/" in message:
        folders = {config.root, *config.folders.values(), *(inbox.path for inbox in config.inbox)}
        for folder in sorted(map(str, folders - {config.root.parent}), key=len, reverse=True):
            name = "" if folder == str(config.root) else folder.rpartition("/")[2]
            message = message.replace(f"{folder}/", name and f"{name}/").replace(
                folder, name or "the workspace"
            )
    for pattern, replacement in FOR_THE_DESK.items():
        message = re.sub(pattern, replacement, message)
    return message.strip()


def sentence(text: str) -> str:
    """A file's name at its start keeps its case."""
    start = text[:1] if "." in text.partition(" ")[0][:-1] else text[:1].upper()
    return f"{start}{text[1:]}{'' if text.endswith(('.', '?', '!')) else '.'}" if text else ""


def invalid(error: Mapping[str, Any]) -> str:
    name = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "body")
    subject = "The request" if name == "body" else f"The {name.replace('_', ' ')}"
    return f"{subject} {PROBLEMS.get(error['type'], 'is not valid')}."
