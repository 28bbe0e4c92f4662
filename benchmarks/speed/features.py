"""Stacks, archives, mailboxes and teaching, each at a usual size and at ten times that."""

import ssl

import httpx
from imapclient import IMAPClient
from PIL import Image

from benchmarks.logo.stationery import company
from benchmarks.speed.timing import POPPLER, desk_of, letters, peer, seconds
from tests import servers
from tests.letterhead.mail import invoice
from tests.mail.messages import message
from tests.office import Office

SENDERS = 100


def _offices(scratch, usual, **keys):
    for count in (usual, 10 * usual):
        office = Office(scratch / str(count))
        office.configure(workers=None, **keys)
        yield office, count


def _invoice(number):
    """Born-digital, from one of a hundred senders."""
    number %= SENDERS
    name = company(number)
    return invoice([f"{name} Ltd", f"{number} Mill Road", f"Tel 01332 {840000 + 37 * number}"])


def _poppler(scratch):
    """The peer's seconds for one invoice: its text and a thumbnail."""
    (scratch / "peer.pdf").write_bytes(_invoice(0))
    return peer(*[["sh", "-c", POPPLER, scratch / "peer.pdf"]] * 100) / 100


def _say(what, took, unit):
    print(f"{what}: {took:.2f} s, {took / unit:.2f} x the peer's time", flush=True)


def stack(scratch, data):
    """Real letters in one TIFF, until every part is placed and searchable. The peer is Tesseract."""
    paths = [row["path"] for row in letters(data)]
    page = peer(*(["tesseract", path, "-"] for path in paths[:300:10])) / 30
    for office, count in _offices(scratch, 30, inbox=[{"path": "inbox", "split": {"auto": True}}]):
        first, *rest = (Image.open(path).copy() for path in paths[:count])
        first.save(office.inbox / "stack.tif", save_all=True, append_images=rest, compression="group4")
        with office.start("run", "--once") as process:
            took = seconds(process.wait)
        _say(f"{count} pages in {len(office.rows()) - 1} parts", took, count * page)


def archive(scratch, data):
    unit = _poppler(scratch)
    for office, count in _offices(scratch, 1000):
        for number in range(count):
            folder = office.root / "archive" / f"department {number % 5}" / company(number % SENDERS)
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{number}.pdf").write_bytes(_invoice(number))
        with office.start("import", "archive") as process:
            took = seconds(process.wait)
        _say(f"{len(office.rows())} files of {len(office.json('senders'))} senders", took, count * unit)


def mailbox(scratch, data):
    """An invoice in each message, until all are searchable."""
    unit = _poppler(scratch)
    with servers.dovecot() as server:
        (scratch / "password").write_text(server.password)
        account = {"host": "127.0.0.1", "port": server.port, "password_file": str(scratch / "password")}
        for office, count in _offices(scratch, 500):
            imap = account | {"user": f"user{count}", "ca_file": str(server.certificate)}
            office.configure(workers=None, inbox=[{"imap": imap}])
            tls = ssl.create_default_context(cafile=server.certificate)
            with IMAPClient("127.0.0.1", server.port, ssl_context=tls) as client:
                client.plain_login(imap["user"], server.password)
                for number in range(count):
                    client.append("INBOX", message(invoice_pdf=_invoice(number)).as_bytes())
            with office.start("run", "--once") as process:
                took = seconds(process.wait)
            _say(f"{count} messages, {len(office.rows())} documents", took, count * unit)


def teaching(scratch, data):
    """One sender is named while many scans wait: by `learn`, and another on the desk."""
    unit = _poppler(scratch)
    for office, count in _offices(scratch, 200, desk={"port": 0}):
        for number in range(count):
            office.drop(f"{number}.pdf", _invoice(number))
        with office.start("run", "--once") as process:
            process.wait()
        with office.start("learn", "review/0.pdf", "--sender", "First", "--department", "finance") as process:
            took = seconds(process.wait)
        _say(f"learn, {count} waiting, {len(office.files('departments'))} filed", took, count * unit)
        [second] = office.rows("SELECT id FROM documents WHERE original_name = '1.pdf'")
        with office.daemon():
            address, secret = desk_of(office)
            reply = httpx.post(
                f"{address}/api/documents/{second['id']}/confirm",
                json={"sender": "Second", "department": "finance"},
                headers={"Authorization": f"Bearer {secret}"},
                timeout=600,
            )
        _say("the desk's answer", reply.raise_for_status().elapsed.total_seconds(), count * unit)
