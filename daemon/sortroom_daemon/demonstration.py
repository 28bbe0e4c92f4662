"""The demo's workspace: a few fictional senders, and a morning's mail."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from sortroom import operations, specimens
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
RULES = "\nrules:\n  - name: Site photos\n    when: {subfolder: photos}\n    department: facilities\n"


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
    config, _ = starter.init(folder)
    with (folder / "config.yaml").open("a") as file:
        file.write(RULES)
    with Mailroom(config) as room, tempfile.TemporaryDirectory() as scratch:
        for sender, department in SENDERS.items():
            specimens.logo(sender).save(picture := Path(scratch, "logo.png"))
            operations.teach(room, operations.User.local(), [picture], sender, department)
            say(f"Taught {sender}, whose mail goes to {department}.")
    inbox = config.inbox[0].path
    for number, (company, date, subject) in enumerate(LETTERS, 1):
        page = specimens.letter(company, date, subject=subject)
        page.save(inbox / f"scan{number:03}.{('pdf', 'jpg', 'png')[number % 3]}", dpi=page.info["dpi"])
    shutil.copy(inbox / "scan001.jpg", inbox / "scan001 again.jpg")
    (inbox / "photos").mkdir(exist_ok=True)
    specimens.photo().save(inbox / "photos" / "yard.jpg")
    (folder / BEGUN).rename(folder / MARKER)
    say(f"Dropped the mail into {inbox}. Drop your own there too; Ctrl-C stops.")
    return folder / "config.yaml"
