"""A plugin that misbehaves costs only its own findings."""

import os

import pytest

from tests.office import FILE_ALL, eventually, only, scan

PLUGIN = """
import ctypes, os, sys, time
import numpy
from sortroom import Analyzer, Finding, Router, hookimpl

class It(Analyzer):
    name, before_filing = {name!r}, {before}
    def analyze(self, scan):
        {body}
        yield Finding(self.name, "found", numpy.float32(0.5), details={{"n": numpy.int64(1)}})

@hookimpl
def sortroom_analyzers():
    return [It]
"""
MISDEEDS = {
    "raises": ("1 / 0", "ZeroDivisionError"),
    "exits": ("sys.exit(3)", "SystemExit"),
    "segfaults": ("ctypes.string_at(0)", "Segmentation fault"),
    "hangs": ("time.sleep(600)", "took more than"),
    "spins": ("sum(iter(int, 1))", "took more than"),
    "babbles": ("yield 'not a finding'", "expected a Finding"),
}


def add(office, name, body="pass", before=True):
    office.plugin(name, PLUGIN.format(name=name, body=body, before=before))


def findings(office, name):
    sql = "SELECT * FROM findings JOIN documents d ON d.id = document_id WHERE original_name = ?"
    return {row["analyzer"]: (row["key"], row["value"]) for row in office.rows(sql, name)}


def test_each_failure_costs_its_own_findings_and_only_a_needed_one_sends_to_review(office):
    rules = [{"when": {"name": "raises.png", "raises": "found"}, "department": "other"}, *FILE_ALL]
    office.plain(rules=rules, limits={"seconds": 3}, workers=2)
    add(office, "sound", "print('chatter')")
    for name, (body, _) in MISDEEDS.items():
        add(office, name, f"if scan.path.stem == {name!r}: {body}")
        office.drop(f"{name}.png", scan(name))

    assert office.json("run", "--once")["scans"] == len(MISDEEDS)

    for name, (_, reason) in MISDEEDS.items():
        found = findings(office, f"{name}.png")
        key, value = found.pop(name)
        assert (key, reason in value) == ("problem", True)
        assert found == {other: (other, "found") for other in {"sound", *MISDEEDS} - {name}}
    [doubted] = office.rows("SELECT * FROM documents WHERE status != 'filed'")
    assert (doubted["original_name"], doubted["status"], "ZeroDivisionError" in doubted["reason"]) == (
        "raises.png",
        "review",
        True,
    )


CROWDED = """
import os, subprocess, time
from sortroom import Analyzer, Finding, hookimpl

class Crowded(Analyzer):
    name, before_filing = "crowded", True
    def analyze(self, scan):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as rival:
            os.nice(10)
            end = time.monotonic() + 5
            while time.monotonic() < end:
                pass
            rival.kill()
        yield Finding("crowded", "found")

@hookimpl
def sortroom_analyzers():
    return [Crowded]
"""


@pytest.mark.skipif(not os.path.exists("/proc/self/schedstat"), reason="the kernel does not count waiting")
def test_waiting_for_a_core_does_not_count_against_the_deadline(office):
    office.plain(limits={"seconds": 3})
    office.plugin("crowded", CROWDED)
    office.drop("a.png", scan())
    office.drain()
    assert findings(office, "a.png") == {"crowded": ("crowded", "found")}


def test_a_plugin_that_cannot_be_imported_is_reported_and_left_out(office):
    office.plain(rules=[{"when": {"name": "b.png", "amount": {}}, "department": "other"}, *FILE_ALL])
    add(office, "sound")
    broken = {
        "typo": "def (",
        "lacking": "import no_such_module",
        "fatal": "import ctypes; ctypes.string_at(0)",
        "idle": "",
    }
    for name, source in broken.items():
        office.plugin(name, source)
    office.drop("a.png", scan(1))
    office.drop("b.png", scan(2))

    rows = office.drain()

    assert (rows["a.png"]["status"], findings(office, "a.png")["sound"]) == ("filed", ("sound", "found"))
    assert (rows["b.png"]["status"], "no_such_module" in rows["b.png"]["reason"]) == ("review", True)
    problems = {report["name"]: report["problem"] for report in office.json("plugins") if report["problem"]}
    assert problems.keys() == {f"{name}.py" for name in broken}
    assert "Segmentation fault" in problems["fatal.py"]
    assert "registers nothing" in problems["idle.py"]


def test_a_router_that_cannot_be_imported_sends_what_no_rule_decides_to_review(office):
    office.plain(rules=[{"when": {"name": "ruled.png"}, "department": "post"}])
    office.plugin("router", "import no_such_module\ndef sortroom_routers(): ...")
    office.drop("ruled.png", scan(1))
    office.drop("open.png", scan(2))
    rows = office.drain()
    assert (rows["ruled.png"]["status"], "router.py did not load" in rows["open.png"]["reason"]) == (
        "filed",
        True,
    )


def test_an_analyzer_that_meets_a_full_disk_is_run_again(office):
    office.plain()
    add(
        office, "needy", "if not os.path.exists('room'): open('room', 'w').close(); raise OSError(28, 'Full')"
    )
    office.drop("a.png", scan())
    office.drain()
    assert findings(office, "a.png") == {"needy": ("needy", "found")}


def test_a_scan_that_keeps_killing_workers_is_set_aside(office):
    office.plain()
    for name in "abc":
        add(office, name, "if scan.path.stem == 'poison': os.abort()")
    office.drop("poison.png", scan(1))
    office.drop("fine.png", scan(2))
    rows = office.drain()
    assert (rows["poison.png"]["status"], "set aside" in rows["poison.png"]["reason"]) == ("failed", True)
    assert rows["fine.png"]["status"] == "filed"


def test_a_worker_killed_once_costs_nothing(office):
    office.plain()
    add(
        office,
        "once",
        "if not os.path.exists('struck'): open('struck', 'w').close(); os.kill(os.getpid(), 9)",
    )
    office.drop("a.png", scan())
    office.drain()
    assert findings(office, "a.png") == {"once": ("once", "found")}


def test_indexing_comes_after_filing_and_goes_on_after_a_restart(office):
    office.plain(settings=only())
    add(office, "late", "while not os.path.exists('go'): time.sleep(0.05)", before=False)
    office.drop("a.png", scan(1))
    with office.daemon():
        office.wait_for(1)
        office.drop("b.png", scan(2))
        office.wait_for(2)
        eventually(lambda: office.json("status")["unindexed"] == 2)
    (office.root / "go").touch()

    office.drain()

    assert len(office.json("search", "--finding", "late=found")) == 2
