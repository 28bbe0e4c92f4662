"""Born-digital invoices from fictional companies, and a clerk who answers for them."""

import itertools

from sortroom import operations
from sortroom.mailroom import intake
from sortroom.routing.evidence import Origin
from tests.office import ADA
from tests.pages.files import text_pdf

BIRCH = [
    "Birchwood Plumbing Ltd",
    "4 Kiln Lane",
    "Harlow CM20 1AB",
    "Tel 01279 460 118",
    "www.birchwood.co.uk",
]
QUILL = ["Quillon Stationers Ltd", "77 Mill Road", "Derby DE1 3QT", "Tel 01332 840 772", "www.quillon.co.uk"]
TARN = ["Tarnside Freight Ltd", "9 Dock Street", "Leith EH6 6HU", "Tel 0131 496 0555", "www.tarnside.co.uk"]
ADDRESSEE = ["Bill to:", "Example Works", "12 Sample Street", "Leeds LS1 4AP"]
_numbers = itertools.count(100)


def invoice(head, *more, later=()):
    """The same form for every company, with a new number each time."""
    number = next(_numbers)
    body = [
        f"Invoice number {number}",
        "Date: 14 March 2024",
        "",
        f"Total {number}.50",
        "Thank you for your order",
    ]
    return text_pdf([*head, " ", " ", *ADDRESSEE, " ", " ", *body, *more], *later)


class Clerk:
    def __init__(self, room, office):
        self.room, self.office = room, office

    def receives(self, content, suffix=".pdf"):
        path = self.office.drop(f"scan{next(_numbers)}{suffix}", content)
        origin = Origin(path.name, "inbox", "", "2025-01-31")
        return intake.take(self.room, intake.examine(self.room, path, origin))

    def names(self, content, sender, department="finance", suffix=".pdf"):
        return operations.teach(self.room, ADA, self.receives(content, suffix).id, sender, department)
