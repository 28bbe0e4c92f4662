import os
import re
import subprocess
from contextlib import ExitStack

import psutil
import pytest
import redis

from sortroom.findings import Box, Finding
from sortroom.jobs import Analysis, Job, Part, from_json, to_json
from sortroom.routing.evidence import Origin
from tests import servers
from tests.letterhead.mail import BIRCH, invoice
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


def test_workers_recognise_a_letterhead_that_is_taught_while_they_run(office):
    (taught := office.root / "taught.pdf").write_bytes(invoice(BIRCH))
    with servers.redis(servers.free_port()) as broker:
        office.configure(cluster={"broker": broker}, settings=only("logo", "letterhead"))
        with office.start("worker", log="worker"), office.daemon():
            office.drop("before.pdf", invoice(BIRCH))
            assert office.wait_for(1)[0]["status"] == "review"
            office.run("learn", taught, "--sender", "Birchwood", "--department", "finance")
            office.drop("after.pdf", invoice(BIRCH))
            assert [row["department"] for row in office.wait_for(2)] == ["finance", "finance"]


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


def assert_files_a_scan(office):
    office.drop("a.png", scan())
    assert office.drain()["a.png"]["status"] == "filed"


@pytest.mark.parametrize("trusted_by", ["system", "address"])
def test_a_broker_with_a_trusted_certificate_is_used(office, tmp_path, trusted_by):
    certificate = servers.certificate(tmp_path / "own broker.pem")
    with servers.redis(servers.free_port(), certificate) as broker:
        if trusted_by == "system":
            office.environment["SSL_CERT_FILE"] = str(certificate)
        else:
            broker += f"?ssl_ca_certs={certificate}"
        office.plain(cluster={"broker": broker})
        with office.start("worker") as worker:
            assert_files_a_scan(office)
            worker.terminate()
            assert worker.wait(30) == 0
    assert "insecure" not in office.log


@pytest.mark.parametrize(
    ("host", "trusted", "cause"),
    [("IP:127.0.0.1", False, "self.signed"), ("DNS:other.example", True, "mismatch")],
)
def test_a_broker_with_an_unknown_or_anothers_certificate_is_refused(office, tmp_path, host, trusted, cause):
    certificate = servers.certificate(tmp_path / "broker.pem", host)
    refusal = re.compile(f"the broker's certificate was refused .*{cause}")
    with servers.redis(servers.free_port(), certificate) as broker:
        office.plain(cluster={"broker": broker + trusted * f"?ssl_ca_certs={certificate}"})
        assert refusal.search(office.run("worker", code=2).stderr)
        with office.daemon():
            office.drop("a.png", scan())
            eventually(lambda: refusal.search(office.log))
    assert office.files("inbox") == {"a.png": scan()}


def test_a_worker_that_cannot_go_on_does_not_exit_with_success(office):
    with servers.redis(servers.free_port()) as broker, redis.Redis.from_url(broker) as client:
        office.plain(cluster={"broker": broker.removesuffix("0") + "99"})
        assert "cluster.broker cannot be used" in office.run("worker", code=2).stderr
        office.plain(cluster={"broker": broker})
        client.set("sortroom", "another program's, and no queue")
        with office.start("worker") as worker:
            assert worker.wait(60) == 1
    assert "has failed" in office.log


@pytest.mark.parametrize("offset", ["+30", "-30", "+2d", "-2d"])
def test_a_workers_clock_may_be_wrong(office, offset):
    asking = [servers.program("faketime"), "-m", "-f", "+0", "printenv", "LD_PRELOAD"]
    skewed = {"LD_PRELOAD": subprocess.check_output(asking, text=True).strip(), "FAKETIME": offset}
    skewed |= {"NO_FAKE_STAT": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0"}
    with servers.redis(servers.free_port()) as broker:
        office.plain(cluster={"broker": broker})
        office.environment = os.environ | skewed
        with office.start("worker"):
            office.environment = dict(os.environ)
            assert_files_a_scan(office)


def test_a_job_that_waited_past_its_time_is_not_worked_on(office):
    office.plugin("hold", HOLD)
    with servers.redis(servers.free_port()) as broker, redis.Redis.from_url(broker) as client:
        office.plain(cluster={"broker": broker})
        held = office.drop("held.png", scan(1))
        with office.start("run"):
            eventually(lambda: client.llen("sortroom"))
        [offer] = client.keys("sortroom-offer-*")
        assert client.ttl(offer) > 0
        client.expire(offer, 0)
        with office.start("worker"):
            eventually(lambda: not client.exists("sortroom", "unacked"))
            held.unlink()
            assert_files_a_scan(office)
    assert not (office.root / "holder").exists()
