"""The demo's workspace: a few fictional senders, and a morning's mail."""

import io
import shutil
import tempfile
from collections.abc import Callable
from email.message import EmailMessage
from pathlib import Path

from PIL.Image import Image

from sortroom import configfile, operations, specimens
from sortroom.errors import SortroomError
from sortroom.mailroom import Mailroom
from sortroom_daemon import starter

BEGUN, MARKER = ".unfinished-demo", ".sortroom/demo"
SENDERS = {"Northwind Bank": "finance", "Kestrel Freight": "logistics", "Alder Insurance": "legal"}
LETTERS = (  # the last two companies are not taught, so their letters wait at the desk
    ("Northwind Bank", "4 March 2024", "Statement of account"),
    ("Kestrel Freight", "11 March 2024", "Delivery schedule"),
    ("Alder Insurance", "18 March 2024", "Renewal of your policy"),
    ("Northwind Bank", "2 April 2024", "Change of interest rates"),
    ("Kestrel Freight", "9 April 2024", "Customs papers"),
    ("Halcyon Energy", "15 April 2024", "Your meter reading"),
    ("Halcyon Energy", "14 May 2024", "Annual statement"),
    ("Halcyon Energy", "17 June 2024", "New tariff"),
    ("Quarry Print Works", "21 May 2024", "Quotation"),
)
PLUMBER = "Fenwick Plumbing Ltd\n4 Kiln Lane\nHarlow CM20 1AB\nTel 01632 960 118"  # it has no logo
STACK = (
    ("Alder Insurance", "3 June 2024", "Your claim"),
    ("Kestrel Freight", "5 June 2024", "New opening hours"),
    ("Northwind Bank", "7 June 2024", "Your new card"),
)
INBOXES = "\ninbox:\n  - inbox\n  - path: stacks\n    split: {auto: true}\n"
RULES = "\nrules:\n  - name: Site photos\n    when: {subfolder: photos}\n    department: facilities\n"
TOUR = """Dropped the mail into {folder}. Watch for:
  stack.pdf       three letters with no separator, which are cut apart
  plumber.pdf     from a sender with no logo, known by its letterhead
  message.eml     an e-mail with an invoice. The desk shows its number, total and due date
Drop your own there too; Ctrl-C stops."""


def prepare(folder: Path, say: Callable[[str], None]) -> Path:
    """Make the workspace, or take up an earlier demo where it stopped. Returns its config file."""
    if (folder / MARKER).exists():
        say(f"Going on with the demo in {folder}. Delete that folder to start afresh.")
        return folder / "config.yaml"
    if folder.exists() and any(folder.iterdir()) and not (folder / BEGUN).exists():
        raise SortroomError(f"{folder} is not empty. Name a new folder for the demo.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / BEGUN).touch()  # every step below can be done again
    (folder / "config.yaml").unlink(missing_ok=True)
    starter.init(folder)
    file = folder / "config.yaml"
    file.write_text(file.read_text().replace("\ninbox: inbox\n", INBOXES) + RULES)
    with Mailroom(configfile.load(file)) as room, tempfile.TemporaryDirectory() as scratch:
        samples = {sender: (department, specimens.logo(sender)) for sender, department in SENDERS.items()}
        samples["Fenwick Plumbing"] = "facilities", specimens.letter(None, letterhead=PLUMBER)
        for sender, (department, sample) in samples.items():
            sample.save(picture := Path(scratch, "sample.png"), dpi=sample.info.get("dpi"))
            operations.teach(room, operations.User.local(), [picture], sender, department)
            say(f"Taught {sender}, whose mail goes to {department}.")
    _drop_mail(folder / "inbox")
    (folder / "stacks").mkdir(exist_ok=True)
    stack = (specimens.letter(company, date, subject=subject) for company, date, subject in STACK)
    (folder / "stacks/stack.pdf").write_bytes(_pdf(*stack))
    (folder / BEGUN).rename(folder / MARKER)
    for line in TOUR.splitlines():
        say(line.format(folder=folder / "inbox"))
    return file


def _drop_mail(inbox: Path) -> None:
    for number, (company, date, subject) in enumerate(LETTERS, 1):
        page = specimens.letter(company, date, subject=subject)
        page.save(inbox / f"scan{number:03}.{('pdf', 'jpg', 'png')[number % 3]}", dpi=page.info["dpi"])
    shutil.copy(inbox / "scan001.jpg", inbox / "scan001 again.jpg")
    (inbox / "photos").mkdir(exist_ok=True)
    specimens.photo().save(inbox / "photos" / "yard.jpg")
    quotation = specimens.letter(None, "28 May 2024", subject="Boiler service", letterhead=PLUMBER)
    (inbox / "plumber.pdf").write_bytes(_pdf(quotation))
    terms = "Total due: EUR 1,190.00\nDue date: 12 July 2024"
    invoice = specimens.letter("Kestrel Freight", "12 June 2024", terms, subject="Invoice no. 20417")
    message = EmailMessage()
    message["From"], message["To"] = "billing@kestrel.example", "post@works.example"
    message["Subject"] = "Your invoice"
    message.set_content("Our invoice is attached.")
    message.add_attachment(_pdf(invoice), "application", "pdf", filename="invoice.pdf")
    (inbox / "message.eml").write_bytes(message.as_bytes())


def _pdf(first: Image, *rest: Image) -> bytes:
    first.save(file := io.BytesIO(), "PDF", dpi=first.info["dpi"], save_all=True, append_images=rest)
    return file.getvalue()
