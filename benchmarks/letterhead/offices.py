"""Made-up offices' mail, as lines of text: what the real sets lack.

All of one office's letters go to one addressee. Some senders are sisters, and some share a billing program.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stdnum import iban
from stdnum.iso7064 import mod_11_10

from benchmarks.letterhead.pages import Known
from sortroom import Box, Line

A4 = (8.27, 11.69)
SENDERS, LETTERS = 7, 4
FORMS = ("GmbH", "AG", "Ltd", "GmbH & Co. KG", "Inc.", "", "")
STOCK = ["please", "the", "amount", "within", "days", "thank", "you", "for", "your", "order", "and", "we"]


def _word(chance: random.Random) -> str:
    syllables = (
        chance.choice("bdfghklmnprstvw") + chance.choice("aeiou") for _ in range(chance.randint(2, 4))
    )
    return "".join(syllables).title() + chance.choice("lnrst")


def _digits(chance: random.Random, count: int) -> str:
    return str(chance.randrange(10 ** (count - 1), 10**count))


def _sentence(chance: random.Random) -> str:
    return " ".join(
        chance.choice(STOCK) if chance.random() < 0.7 else _word(chance).lower() for _ in range(11)
    )


@dataclass(frozen=True)
class Party:
    name: str
    street: str
    town: str
    contacts: tuple[str, ...]
    numbers: tuple[str, ...]
    program: int
    """The seed of its layout and wording."""


def _party(chance: random.Random, bank: str) -> Party:
    first, account, vat = _word(chance), _digits(chance, 18), _digits(chance, 8)
    number = chance.randint(1, 90)
    return Party(
        f"{first} {_word(chance) if chance.random() < 0.7 else ''} {chance.choice(FORMS)}",
        chance.choice([f"{_word(chance)}straße {number}", f"{number} {_word(chance)} Road"]),
        f"{_digits(chance, 5)} {_word(chance)}",
        (f"Tel. 0{_digits(chance, 3)} {_digits(chance, 6)}", f"www.{first.lower()}.de")[
            : chance.randint(0, 3)
        ],
        (
            bank,
            "IBAN " + iban.format(f"DE{iban.calc_check_digits(f'DE00{account}')}{account}"),
            f"VAT DE{vat}{mod_11_10.calc_check_digit(vat)}",
        )[: chance.choice([0, 2, 3, 3])],
        chance.randrange(10**9),
    )


def _block(
    texts: list[str], x: float, y: float, size: float = 0.13, *, right: bool = False
) -> Iterator[Line]:
    for number, text in enumerate(" ".join(text.split()) for text in texts if text):
        width = min(0.5 * size * len(text), 6.5)
        box = (x - width * right) / A4[0], (y + 1.35 * size * number) / A4[1], width / A4[0], size / A4[1]
        yield Line(text, Box(*box))


def _letter(sender: Party, office: Party, person: str, chance: random.Random) -> Iterator[Line]:
    form = random.Random(sender.program)
    address = [sender.name, sender.street, sender.town]
    head, has_foot = form.choice(["name", "name", "block", "block", "picture"]), form.random() < 0.7
    x = form.choice([0.9, 3.0, 7.4])
    if head == "name":
        yield from _block([sender.name], x, 0.6, form.uniform(0.17, 0.35), right=x > 7)
    if head == "block" or (head == "name" and not has_foot):
        yield from _block([*address[head == "name" :], *sender.contacts], x, 1.0, right=x > 7)
    window = form.choice([0.9, 0.9, 4.8])
    if form.random() < 0.5:
        yield from _block([" · ".join(address)], window, 2.1, 0.085)
    label = form.choice(["", "", "", "Bill to", "Firma"])
    yield from _block(
        [label, office.name, form.choice(["", person]), office.street, office.town], window, 2.35
    )
    about = [f"Invoice no: {_digits(chance, 6)}", f"Customer no: {_digits(form, 5)}", "Date: 14.03.2024"]
    yield from _block(about, 5.9 - window, form.choice([2.4, 3.4]))
    yield from _block([form.choice(["Invoice", "Rechnung"])], 0.9, 4.1, 0.2)
    yield from _block([_sentence(form), _sentence(chance)], 0.9, 4.6)
    items = [f"{_word(chance)} {_word(chance)} {_digits(chance, 3)}.50" for _ in range(chance.randint(1, 6))]
    yield from _block(items, 0.9, 5.4)
    yield from _block([_sentence(form), "Kind regards", form.choice([sender.name, ""])], 0.9, 7.2)
    if has_foot or head == "picture":
        for x, texts in ((0.9, address), (3.2, sender.contacts), (5.2, sender.numbers)):
            yield from _block([*texts], x, 10.7, 0.09)
    else:
        yield from _block([*sender.numbers], 0.9, 8.2)


def office_mail(seed: int) -> list[Known]:
    chance = random.Random(seed)
    banks = [f"{_word(chance)} Bank" for _ in range(3)]
    office, person = _party(chance, ""), f"{_word(chance)} {_word(chance)}"
    senders = [_party(chance, chance.choice(banks)) for _ in range(SENDERS)]
    senders[1] = replace(senders[1], program=senders[0].program)
    elder = senders[2]
    name = f"{elder.name.split()[0]} {_word(chance)} GmbH"
    senders[3] = replace(elder, name=name, numbers=senders[3].numbers[: len(elder.numbers)])
    return [
        Known(f"{seed}-{n}-{k}", sender.name, [list(_letter(sender, office, person, chance))], A4)
        for n, sender in enumerate(senders)
        for k in range(LETTERS)
    ]
