import os
from contextlib import ExitStack

import psutil

from sortroom.findings import Box, Finding
from sortroom.jobs import Analysis, Job, Part, from_json, to_json
from sortroom.routing.evidence import Origin
from tests import servers
from tests.office import eventually, letter, only, scan

HOLD = """
import os, pathlib, time
from sortroom import Analyzer, Finding, hookimpl

class Hold(Analyzer):
    name, before_filing = "hold", True
    def analyze(self, scan):
        if scan.path.stem == "held" and not os.path.exists("holder"):
            pathlib.Path("holder").write_text(str(os.getppid()))
            time.sleep(600)
        yield Finding("hold", str(os.getppid()))

@hookimpl
def sortroom_analyzers():
    return [Hold]
"""


def test_messages_survive_json():
    finding = Finding("k", "ü", 0.5, 1, Box(0, 0, 1, 1), {"a": [1]}, b"\xff\0", "a", "1")
    job = Job(os.fsdecode(b"caf\xe9.png"), Origin("a"), known=(finding,), done={"a": "1"})
    analysis = Analysis("0", 1, (finding,), parts=(Part("p", "n", "0"),))
    assert (from_json(Job, to_json(job)), from_json(Analysis, to_json(analysis))) == (job, analysis)


def test_the_scan_of_a_killed_worker_is_analysed_again_and_filed_once(office, postgresql):
    office.teach("Northwind Bank", "finance")
    office.plugin("hold", HOLD)
    with ExitStack() as running:
        broker = running.enter_context(servers.redis(servers.free_port()))
        office.configure(
            cluster={"broker": broker}, database=postgresql, settings=only("logo"), path="{{ name }}"
        )
        workers = {running.enter_context(office.start("worker", log=f"worker{n}")).pid for n in range(2)}
        mail = {f"{name}.png": letter("Northwind Bank", seed=name) for name in ("held", "a", "b", "c")}
        for name, content in mail.items():
            office.drop(name, content)
        daemon = running.enter_context(office.start("run", "--once"))
        holder = office.root / "holder"
        victim = int(eventually(lambda: holder.exists() and holder.read_text()))

        psutil.Process(victim).kill()

        assert daemon.wait(120) == 0, office.log
    assert office.files("departments/finance") == mail
    assert office.json("status")["documents"] == {"filed": 4}
    [survivor] = workers - {victim}
    assert len(office.json("search", "held", "--finding", f"hold={survivor}")) == 1


def test_a_broker_outage_and_a_worker_that_differs_pause_intake(office):
    port = servers.free_port()
    office.plain(cluster={"broker": f"redis://127.0.0.1:{port}/0"})
    with office.daemon():
        office.drop("a.png", scan(1))
        eventually(lambda: "the broker cannot be reached" in office.log)
        with servers.redis(port):
            office.plugin("hold", HOLD)
            with office.start("worker", log="odd worker"):
                eventually(lambda: "has other plugins than the daemon" in office.log)
            assert office.rows() == []
            (office.root / "plugins/hold.py").unlink()
            with office.start("worker", log="worker"):
                assert office.wait_for(1)[0]["status"] == "filed"
