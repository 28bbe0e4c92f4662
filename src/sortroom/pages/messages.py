"""The headers, text and files of an e-mail. Nothing that it refers to is fetched."""

import base64
import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email import errors, message_from_bytes, policy
from email.message import EmailMessage
from email.utils import getaddresses
from html.parser import HTMLParser
from pathlib import Path
from typing import cast

from sortroom import memory
from sortroom.config import Limits
from sortroom.errors import UnreadableScan
from sortroom.findings import ARRIVAL, MAIL_KEYS, Finding
from sortroom.pages import limits
from sortroom.pages.container import Container, Member
from sortroom.words import printable

FROM, TO, SUBJECT = MAIL_KEYS
PARSING_COPIES = 8  # of a message, in memory
MOST_ADDRESSES, LONGEST_HEADER = 50, 1000  # of each kind; characters
NO_DOCUMENTS = {
    r"application/(x-)?(pkcs7|pgp)-(signature|keys)": "a digital signature",
    r"text/(x-)?vcard|text/directory": "a visiting card",
    r"application/applefile": "a file manager's notes",
}
FILLER = re.compile(r"(?i)att\d+\.(txt|html?)")  # what Exchange makes of the text between attachments
NEXT_IN_MBOX = re.compile(rb"\nFrom \S+ [^\n]*\d{4}\s*\n[\w-]+:")
Forwards = tuple[tuple[Finding, ...], ...]


def read(path: Path, allowed: Limits) -> Container:
    memory.expect(PARSING_COPIES * path.stat().st_size)
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    try:
        message = message_from_bytes(content, policy=policy.default)
        leaves = list(_leaves(message, ()))
        members = [_member(part, forwards) for part, forwards in leaves if not _is_text(part)]
        headers, text = _headers(message), _text(message)
    except (RecursionError, LookupError, ValueError, AttributeError, errors.MessageError) as error:
        raise UnreadableScan("the e-mail is too damaged to be read") from error
    limits.check_files(len(members), allowed)
    shown = "".join(f"{f.key.removeprefix('email_').title()}: {f.value}\n" for f in headers)
    found = Container(members, f"{shown}\n{text}", headers)
    if any(isinstance(defect, errors.CloseBoundaryNotFoundDefect) for defect in message.defects):
        return replace(found, flaw="the e-mail is cut off", is_cut_off=True)
    if message.get_unixfrom() and NEXT_IN_MBOX.search(content):
        return replace(found, flaw="more e-mails follow the first: save each by itself")
    return found


def _headers(message: EmailMessage) -> tuple[Finding, ...]:
    """Addresses come without their display names, in which anyone can write anybody's address."""

    def addresses(*names: str) -> list[str]:
        raw = [str(value) for name, value in message.raw_items() if name.lower() in names]
        found = (address.lower() for _, address in getaddresses(raw, strict=False) if "@" in address)
        return [*dict.fromkeys(found)][:MOST_ADDRESSES]

    values = {FROM: addresses("from"), TO: addresses("to", "cc"), SUBJECT: [str(message.get("subject", ""))]}
    plain = ((key, printable(value).strip()[:LONGEST_HEADER]) for key in values for value in values[key])
    return tuple(Finding(key, value, analyzer=ARRIVAL) for key, value in plain if value)


def _leaves(part: EmailMessage, forwards: Forwards) -> Iterator[tuple[EmailMessage, Forwards]]:
    if not part.is_multipart() or _is_encoded_forward(part):
        yield part, forwards
        return
    is_forward = part.get_content_maintype() == "message"
    for inner in cast(list[EmailMessage], part.get_payload()):
        yield from _leaves(inner, (*forwards, _headers(inner)) if is_forward else forwards)


def _is_encoded_forward(part: EmailMessage) -> bool:
    """The standard forbids it, so the parser takes the encoded text for a message with no headers."""
    encoding = str(part.get("content-transfer-encoding", "")).strip().lower()
    return part.get_content_maintype() == "message" and encoding == "base64"


def _is_text(part: EmailMessage) -> bool:
    name = part.get_filename()
    is_attached = not FILLER.fullmatch(name) if name else part.is_attachment()
    return part.get_content_maintype() == "text" and part.get_content_subtype() != "xml" and not is_attached


def _member(part: EmailMessage, forwards: Forwards) -> Member:
    if part.is_multipart():
        content = base64.b64decode(str(cast(EmailMessage, part.get_payload(0)).get_payload()) + "==")
    else:
        content = cast(bytes, part.get_payload(decode=True))
    kind = part.get_content_type()
    role = next((role for pattern, role in NO_DOCUMENTS.items() if re.fullmatch(pattern, kind)), "")
    is_embedded = "content-id" in part or not part.is_attachment()
    return Member(
        part.get_filename() or "attachment", len(content), lambda: content, is_embedded, role, forwards
    )


def _text(message: EmailMessage) -> str:
    if (body := message.get_body(("plain", "html"))) is not None:
        with suppress(LookupError):  # a character set that does not exist
            text = str(body.get_content())
            return _Prose(text).text if body.get_content_subtype() == "html" else text
    return ""


class _Prose(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self.feed(html)
        self.close()
        self.text = re.sub(r" *\n\s*", "\n", "".join(self._pieces)).strip()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._pieces.append("\n" if tag in ("p", "br", "div", "tr", "li") else " " * (tag == "td"))

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in ("style", "script"):
            self._pieces.append(re.sub(r"\s+", " ", data))
