import json
import signal

import psutil

from sortroom import specimens
from sortroom.mailroom import Mailroom, discovery
from tests.office import encoded, eventually, letter, only, scan


def test_a_scan_is_filed_by_its_logo_and_found_in_the_index(office):
    specimens.letter("Northwind Bank", seed=9).save(office.root / "sample.png", dpi=(150, 150))
    office.run("learn", "sample.png", "--sender", "Northwind Bank", "--department", "finance")
    mail = {
        "a.pdf": letter("Northwind Bank", "4 March 2024", "Your mortgage is repaid.", kind="PDF"),
        "b.jpg": letter("Halcyon Energy", kind="JPEG"),
        "photo.jpg": encoded(specimens.photo("2023/08/19 14:32:05"), "JPEG"),
        "notes.pdf": b"These are notes, and no scan at all.",
    }
    for name, content in {**mail, "later/again.pdf": mail["a.pdf"]}.items():
        office.drop(name, content)

    summary = office.json("run", "--once")

    rows = {row["original_name"]: row for row in office.rows()}
    assert office.files("departments") == {"finance/2024-03-04_Northwind Bank_a.pdf": mail["a.pdf"]}
    assert office.files("review") == {"b.jpg": mail["b.jpg"], "photo.jpg": mail["photo.jpg"]}
    assert office.files("duplicates") == {"again.pdf": mail["a.pdf"]}
    assert office.files("failed") == {"notes.pdf": mail["notes.pdf"]}
    assert office.files("inbox") == {}
    assert summary.items() >= {"scans": 5, "filed": 1, "review": 2, "duplicate": 1, "failed": 1}.items()
    assert all(row["reason"] for row in rows.values())
    assert [rows["photo.jpg"][key] for key in ("stamp_date", "stamp_time", "date_source")] == [
        "2023-08-19",
        "14:32:05",
        "stamp",
    ]
    assert rows["again.pdf"]["original_id"] == rows["a.pdf"]["id"]
    [found] = office.json("search", "MORTGAGE")
    assert (found["sender"], found["document_date"]) == ("Northwind Bank", "2024-03-04")
    assert [event["event"] for event in office.json("show", found["id"])["history"]] == ["filed"]
    assert office.json("status")["documents"] == {"filed": 1, "review": 2, "duplicate": 1, "failed": 1}


def test_analyze_shows_the_decision_and_moves_nothing(office):
    office.teach("Northwind Bank", "finance")
    path = office.drop("a.png", letter("Northwind Bank"))

    [report] = office.json("analyze", path, "--draw")

    assert report["path"] == "departments/finance/2024-03-14_Northwind Bank_a.png"
    assert "evidence/a-page1.png" in report["pictures"]
    assert office.files("evidence")["a-page1.png"].startswith(b"\x89PNG")
    assert path.exists()
    assert office.rows() == []


def test_logo_search_goes_through_the_index_in_windows_from_the_newest(office, monkeypatch):
    office.configure(settings=only("logo"))
    for seed, company in enumerate(["Kestrel Freight"] * 2 + ["Halcyon Energy"] + ["Kestrel Freight"] * 2):
        office.drop(f"{seed}.png", letter(company, seed=seed))
    kestrel = {row["id"] for name, row in office.drain().items() if name != "2.png"}
    specimens.logo("Kestrel Freight").save(office.root / "logo.png")
    monkeypatch.setattr(discovery, "LOGO_WINDOW", 2)

    with Mailroom(office.config) as room:
        windows = [set(ids) for ids in discovery.find_logo(room, office.root / "logo.png")]

    assert windows == [kestrel & ids for ids in ({4, 5}, {2, 3}, {1})]
    assert len(office.json("search", "--logo", "logo.png", "--limit", 3)) == 3


def test_discovered_senders_are_named_once_and_their_waiting_scans_filed(office):
    office.configure(settings=only("logo"))
    for seed, company in enumerate(["Halcyon Energy"] * 3 + ["Kestrel Freight"] * 2 + ["Alder Insurance"]):
        office.drop(f"{seed}.png", letter(company, seed=seed))
    ids = {name: row["id"] for name, row in office.drain().items()}
    specimens.logo("Kestrel Freight").save(office.root / "logo.png")

    groups = office.json("discover")
    by_logo = office.json("search", "--logo", "logo.png")
    lesson = office.json(
        "learn", groups[0]["scan"], "--box", groups[0]["box"], "--sender", "Halcyon", "--department", "power"
    )

    halcyon, kestrel = {ids[f"{n}.png"] for n in range(3)}, {ids["3.png"], ids["4.png"]}
    assert [set(group["documents"]) for group in groups] == [halcyon, kestrel]
    assert {document["id"] for document in by_logo} == kestrel
    assert set(lesson["filed"]) == halcyon
    assert len(office.files("departments/power")) == 3


def test_a_running_daemon_follows_the_logos_folder(office):
    office.configure(settings=only("logo"), path="{{ sender }}_{{ name }}")
    with office.daemon():
        office.drop("first.png", letter("Kestrel Freight"))
        assert office.wait_for(1)[0]["status"] == "review"

        office.teach("Kestrel Freight", "logistics")
        eventually(lambda: office.rows()[0]["status"] == "filed")
        office.run("senders", "move", "kestrel freight", "shipping")
        office.run("senders", "rename", "Kestrel Freight", "Kestrel")
        office.drop("second.png", letter("Kestrel Freight", seed=2))
        office.wait_for(2)

    assert set(office.files("departments")) == {
        "logistics/Kestrel Freight_first.png",
        "shipping/Kestrel_second.png",
    }
    assert [(s["sender"], s["documents"]) for s in office.json("senders")] == [("Kestrel", 2)]
    office.run("senders", "forget", "Kestrel")
    assert office.json("senders") == []


def test_a_second_daemon_refuses_and_no_worker_outlives_the_first(office):
    office.plain()
    office.plugin("stuck", STUCK)
    with office.daemon() as daemon:
        assert "already running" in office.run("run", "--once", code=1).stderr
        assert office.json("status")["running"]
        office.drop("a.png", scan())
        family = psutil.Process(daemon.pid)
        eventually(lambda: any(child.name() == "sleep" for child in family.children(recursive=True)))
        children = family.children(recursive=True)

        daemon.kill()
        daemon.wait()

        eventually(lambda: all(not c.is_running() or c.status() == psutil.STATUS_ZOMBIE for c in children))
    assert not office.json("status")["running"]


STUCK = """
import subprocess
from sortroom import Analyzer, hookimpl

class Stuck(Analyzer):
    name, before_filing = "stuck", True
    def analyze(self, scan):
        if scan.path.name == "a.png":
            subprocess.run(["sleep", "600"])
        return []

@hookimpl
def sortroom_analyzers():
    return [Stuck]
"""


def test_a_slow_scan_does_not_hold_up_the_next(office):
    office.plain(workers=1)
    office.plugin("stuck", STUCK)
    office.drop("a.png", scan(1))
    with office.daemon():
        office.drop("b.png", scan(2))
        assert [row["original_name"] for row in office.wait_for(1)] == ["b.png"]
    assert set(office.files("inbox")) == {"a.png"}


def test_a_reload_takes_a_good_config_and_survives_a_bad_one(office):
    office.plain()
    with office.daemon() as daemon:
        (office.root / "config.yaml").write_text("reviw: x")
        daemon.send_signal(signal.SIGHUP)
        eventually(lambda: "stays as it was" in office.log)
        office.drop("a.png", scan(1))
        office.wait_for(1)

        office.plain(rules=[{"when": {"name": {}}, "department": "new"}], log_format="json")
        daemon.send_signal(signal.SIGHUP)
        eventually(lambda: "reloaded" in office.log)
        office.drop("b.png", scan(2))
        office.wait_for(2)

    assert set(office.files("departments")) == {"post/a.png", "new/b.png"}
    assert (
        json.loads(office.log.splitlines()[-1]).items()
        >= {"original_name": "b.png", "department": "new"}.items()
    )
