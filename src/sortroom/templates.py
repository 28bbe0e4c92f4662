"""The path of a filed scan inside its department, from a sandboxed Jinja template."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from jinja2 import Template, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from sortroom.names import safe_name, split_suffix

EXAMPLE = {
    "date": "2024-03-14",
    "date_source": "document",
    "year": "2024",
    "month": "03",
    "day": "14",
    "document_date": "2024-03-14",
    "stamp_date": "2024-03-15",
    "sender": "Sender",
    "department": "finance",
    "name": "scan.pdf",
    "stem": "scan",
    "inbox": "inbox",
    "subfolder": "post",
}
GAP = "\0"  # stands for an empty value until its separator has been dropped with it


def _as_text(value: object) -> str:
    return re.sub(r"[/\\\0]", "_", str(value)) or GAP


_JINJA = ImmutableSandboxedEnvironment(finalize=_as_text)
_JINJA.globals.clear()


@cache
def _compiled(source: str) -> Template:
    return _JINJA.from_string(source)


def render(source: str, values: Mapping[str, str], finding: Callable[[str], str]) -> Path:
    """A relative path that ends in the scan's own extension. Only the template's slashes make folders."""
    text = _compiled(source).render(values, finding=finding)
    suffix = split_suffix(values["name"])[1]
    if suffix and text.lower().endswith(suffix.lower()):
        text = text[: -len(suffix)]
    *folders, stem = (re.sub(r"^(\0[-_ .]*)+|[-_ .]*\0", "", part) for part in text.split("/"))
    names = [folder for folder in folders if folder.strip(" .")] + [(stem or values["stem"]) + suffix]
    return Path(*map(safe_name, names))


def finding_keys(source: str) -> set[str]:
    return set(re.findall(r"""finding\(\s*["']([^"']+)["']""", source))


def check(source: str) -> str:
    """Raise ValueError unless the template works."""
    try:
        unknown = meta.find_undeclared_variables(_JINJA.parse(source)) - {*EXAMPLE, "finding"}
    except TemplateSyntaxError as error:
        raise ValueError(f"the template is not valid Jinja: {error.message}") from None
    if unknown:
        raise ValueError(
            f"the template has no `{min(unknown)}`. It has {', '.join(EXAMPLE)} and finding('KEY')"
        )
    try:
        render(source, EXAMPLE, lambda key: "1")
    except Exception as error:  # a template can raise whatever Python's operators do
        raise ValueError(f"the template fails: {error}") from None
    return source
