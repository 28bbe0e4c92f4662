"""Searching a large index: from Python, from the command line and through the desk."""

import random
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate

import httpx
from sqlalchemy import text

from benchmarks.speed.service import filing_rate
from benchmarks.speed.timing import desk_of, letters, peer, seconds
from sortroom import Index, Mailroom
from sortroom.index.fulltext import indexing
from sortroom.mailroom import rescans
from tests import servers
from tests.letterhead.mail import invoice
from tests.office import Office, only

WORDS_EACH, VOCABULARY, SENDERS = 120, 50_000, 1000
SYLLABLES = [
    consonant + vowel for consonant in "bdfghklmnprstvwz" for vowel in ("a", "e", "i", "o", "u", "ü", "an")
]


def word(rank):
    """Made up. Common words are short, and every fourth rare one is a compound of two commoner ones."""
    chance = random.Random(rank)
    if rank > 5000 and rank % 4 == 0:
        return "".join(word(round(5000 ** chance.random())) for _ in range(2))
    return "".join(chance.choices(SYLLABLES, k=2 + (rank > 100) + (rank > 5000))) + "t"


def account(number):
    return f"DE{number % 89 + 10} 5550 1234 {number * 7919 % 10**4:04} {number // 100:04} {number % 100:02}"


COMMON, RARE = word(0), word(40001)
QUERIES = {
    "no filter": {},
    "sender and month": {"sender": "sender 3", "since": "2019-03", "until": "2019-03"},
    "two filters that exclude each other": {"department": "department 1", "status": "review"},
    "rare finding": {"findings": {"number": "n500"}},
    "common finding": {"findings": {"number": None}},
    "rare word": {"text": RARE},
    "word in every document": {"text": COMMON},
    "three common words": {"text": f"{COMMON} {word(1)} {word(2)}"},
    "phrase of common words": {"text": f'"{word(1)} {word(2)}"'},
    "prefix": {"text": f"{word(123)[:5]}*"},
    "common word, rare sender": {"text": COMMON, "sender": "sender 900"},
    "common word, early month": {"text": COMMON, "since": "2016-02", "until": "2016-02"},
    "common word, rare finding": {"text": COMMON, "findings": {"number": "n500"}},
    "only as a plural and in compounds": {"text": f"{word(3)}en"},
    "only spelled otherwise": {
        "text": next(w for w in map(word, range(200, 999)) if "ü" in w).replace("ü", "ue")
    },
    "two rare words and a common one": {"text": f"{RARE} {word(30001)} {word(1)}"},
    "three middling words": {"text": f"{word(150)} {word(700)} {word(2000)}"},
    "two common words and a rare sender": {"text": f"{word(20)} {word(60)}", "sender": "sender 900"},
    "IBAN, joined": {"text": account(504).replace(" ", "")},
    "IBAN, spaced": {"text": account(504)},
    "nothing": {"text": "zeppelin"},
}


def _zipf(chance, size):
    weights, ranks = list(accumulate(1 / rank for rank in range(1, size + 1))), range(size)
    return lambda count: chance.choices(ranks, cum_weights=weights, k=count)


def fill(office, count):
    """Ten years of documents, with words and senders drawn by Zipf's law.

    Each has one word misread, and every fourth has an IBAN.
    """
    Index(office.root).close()
    words, senders = _zipf(random.Random(0), VOCABULARY), _zipf(random.Random(1), SENDERS)
    names, now = [*map(word, range(VOCABULARY))], datetime.now(UTC).replace(tzinfo=None)

    def rows():
        for n, sender in enumerate(senders(count)):
            day = date(2016, 1, 1) + timedelta(3650 * n // count)
            place = (
                ("review", None, None)
                if n % 20 == 0
                else ("filed", f"sender {sender}", f"department {sender % 20}")
            )
            first, *rest = (names[rank] for rank in words(WORDS_EACH))
            misread = first[: n % 5] + chr(ord("a") + n % 26) + first[n % 5 + 1 :]
            page = " ".join([misread, *rest]) + (f"\nIBAN {account(n)}" if n % 4 == 0 else "")
            yield f"{n}.pdf", f"{n:064x}", *place, str(day), str(now - timedelta(minutes=count - n)), page

    with closing(sqlite3.connect(office.root / "sortroom.db")) as database, database:
        database.execute("PRAGMA cache_size = -500000")
        database.execute("CREATE TEMP TABLE made (a, b, c, d, e, f, g, h)")
        database.executemany("INSERT INTO made VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows())
        database.execute(
            """INSERT INTO documents (original_name, sha256, status, sender, department, date, received_at,
            text, path, date_source, inbox, subfolder, analyzed, decided_by)
            SELECT *, a, 'document', 'inbox', '', '{}', 'logo' FROM made"""
        )
        database.execute(
            """INSERT INTO findings
            (document_id, key, value, folded, confidence, analyzer, version, details, data)
            SELECT id, 'number', 'n' || id, 'n' || id, 1, 'made', '1', '{}', x'' FROM documents"""
        )


def complete(office):
    """Add what Sortroom adds to each document as it is indexed."""
    with Index(office.root) as index, index.database.write() as connection:
        indexing.rebuild(connection)


def like(index):
    """The peer, in seconds."""
    with index.database.read() as connection:
        count = text(f"SELECT count(*) FROM documents WHERE text LIKE '%{RARE} %'")
        unit = seconds(lambda: connection.scalar(count), 3)
    print(f"The peer is one SQL LIKE over the texts: {1000 * unit:.0f} ms")
    return unit


def _time_queries(office):
    with Index(office.root) as index:
        unit = like(index)
        for name, query in QUERIES.items():
            took = seconds(lambda query=query: index.search(**query), 5)
            print(f"{name:38} {1000 * took:5.0f} ms, {took / unit:.3f} x the peer", flush=True)
        took = seconds(lambda: index.suggest(f"x{RARE[1:]}"), 5)
        print(f"{'the nearest words':38} {1000 * took:5.0f} ms, {took / unit:.3f} x the peer", flush=True)


def postgresql(scratch, data):
    office = Office(scratch)
    office.plain(workers=None)
    filled = seconds(lambda: (fill(office, 100_000), complete(office)))
    with servers.postgresql() as server:
        copied = seconds(lambda: office.run("copy-index", f"{server}/postgres"))
        print(f"copy-index: {copied:.0f} s, {copied / filled:.1f} x the time to fill the SQLite index")
        office.plain(workers=None, database=f"{server}/postgres")
        _time_queries(office)


def million(scratch, data):
    office, empty = Office(scratch / "full"), Office(scratch / "empty")
    for each in (office, empty):
        each.plain(workers=None)
    fill(office, 1_000_000)
    before = (office.root / "sortroom.db").stat().st_size
    complete(office)
    after = (office.root / "sortroom.db").stat().st_size
    print(f"{after / 1e6:,.0f} MB; without the vocabulary and extra tokens, {before / 1e6:,.0f} MB")
    _time_queries(office)
    start = min(peer([sys.executable, "-c", "import sqlalchemy, pydantic"]) for _ in range(5))
    print(f"The peer is a Python that only imports SQLAlchemy and pydantic: {start:.2f} s")
    for arguments in (["--help"], ["search", RARE], ["status"]):
        took = [
            seconds(lambda each=each, arguments=arguments: each.run(*arguments), 7)
            for each in (empty, office)
        ]
        print(
            f"{arguments[0]:7} {took[0]:.2f} s empty, {took[1]:.2f} s full, {took[1] / start:.1f} x the peer"
        )
    rates = [filing_rate(each, 2000) for each in (empty, office)]
    print(f"filing: {rates[0]:.0f} a second empty, {rates[1]:.0f} full, {rates[1] / rates[0]:.2f} x")
    _erasing(office, 1_000_000)


def _erasing(office, count):
    """And the check for rescans. A third of the documents have a total, half of those a common one."""
    with closing(sqlite3.connect(office.root / "sortroom.db")) as database, database:
        chance = random.Random(0)
        totals = (f"{chance.choice((100, chance.randrange(10_000)))}.50" for _ in range(count))
        database.executemany(
            "UPDATE findings SET key = 'total', value = ?1, folded = ?1 WHERE id = ?2",
            zip(totals, range(1, count, 3), strict=False),
        )
    office.configure(settings=only("text", "fields"))
    office.drop("invoice.pdf", invoice(["Birchwood Ltd"], "Amount due 100.50"))
    office.run("run", "--once")
    with Mailroom(office.config) as room:
        unit, id = like(room.index), room.index.last_id()
        took = seconds(lambda: rescans.check(room, id), 5)
    print(f"rescans among {count}: {1000 * took:.0f} ms, {took / unit:.3f} x the peer", flush=True)
    with office.start("delete", str(id), "--erase", "--yes") as process:
        took = seconds(process.wait)
    print(f"erasing among {count}: {took:.1f} s, {took / unit:.0f} x the peer; exit {process.returncode}")


def members(scratch, data):
    """Lists on 100,000 documents, for a member of one department and for one of them all."""
    office = Office(scratch)
    office.configure(settings=only(), desk={"port": 0})
    fill(office, 100_000)
    complete(office)
    with Index(office.root) as index:
        unit, departments = like(index), index.names("department")
    paths = [
        "/search",
        "/search?offset=2000",
        "/search?sender=sender+3",
        "/search?finding=number",
        "/search?q=zeppelin",
    ]
    paths += [f"/search?sort={order}" for order in ("arrival", "sender", "total")]
    paths += [
        f"/search?q={COMMON}",
        f"/search?q={COMMON}&sort=oldest",
        f"/search?q={RARE}",
        f"/api/documents?q={word(1)}",
    ]
    with office.daemon():
        address, _ = desk_of(office)
        for name, own in (("one", departments[:1]), ("all", departments)):
            office.run("users", "add", name, *(f"--department={each}" for each in own))
            headers = {"Authorization": f"Bearer {office.run('users', 'token', name).stdout.strip()}"}
            with httpx.Client(base_url=address, headers=headers) as client:
                print(f"{len(own)} of {len(departments)} departments; the peer takes {1000 * unit:.0f} ms")
                for path in paths:
                    took = seconds(lambda path=path: client.get(path).raise_for_status(), 5)
                    print(f"{path:32} {1000 * took:5.0f} ms, {took / unit:.2f} x the peer", flush=True)
    _erasing(office, 100_000)


def desk(scratch, data):
    office, rows = Office(scratch), letters(data)
    office.configure(workers=None, settings=only("logo"), desk={"port": 0})
    fill(office, 100_000)
    complete(office)
    for number, row in enumerate((rows * 2)[:1000]):
        office.drop(f"{number}.tif", row["path"].read_bytes() + b"%d" % number)
    with Index(office.root) as index:
        unit = like(index)
    analysis = seconds(office.drain)
    took = seconds(lambda: office.run("discover"))
    print(f"discover on 1,000 scans: {took:.1f} s, {took / analysis:.2f} x the time to take them in")
    with office.daemon():
        address, secret = desk_of(office)
        with httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {secret}"},
            follow_redirects=True,
            timeout=600,
        ) as client:
            for path in (
                "/",
                "/review",
                "/search",
                f"/search?q={COMMON}",
                "/search?sender=sender+3",
                "/senders",
                f"/api/documents?q={word(1)}",
                "/metrics",
                "/groups",
            ):
                took = seconds(lambda path=path: client.get(path).raise_for_status(), 5)
                print(f"{path:26} {1000 * took:5.0f} ms, {took / unit:.2f} x the peer", flush=True)
    with closing(sqlite3.connect(office.root / "sortroom.db")) as database, database:
        columns = (
            "key, value, folded, confidence, page, x, y, width, height, analyzer, version, details, data"
        )
        database.execute(
            f"""INSERT INTO findings (document_id, {columns}) SELECT d.id, {columns}
            FROM (SELECT id FROM documents) d CROSS JOIN findings f
            ON f.document_id = 100001 + d.id % 1000 AND +f.key = 'logo' WHERE d.id <= 100000"""
        )
    sample = next(row for row in rows if row["expect"] == "sample")
    by_logo = ("search", "--logo", sample["path"], "--box", sample["box"])
    for name, limit in (("first page", 50), ("all results", 0)):
        took = seconds(lambda limit=limit: office.run(*by_logo, "--limit", limit))
        print(f"search --logo, {name}: {took:.1f} s, {took / analysis:.2f} x the time to take in the 1,000")
