import re
import socket
import subprocess
import sys

import httpx
import psutil
import pytest

from sortroom import configfile
from sortroom.work import tasks
from sortroom.work.pool import Pool
from sortroom_daemon import demonstration
from tests.office import eventually, letter, only, scan
from tests.servers import program

IMAGE_LIBRARIES = ("numpy", "cv2", "PIL", "onnxruntime", "pypdfium2", "skimage")


def test_by_default_no_process_opens_a_connection_off_the_machine(office):
    trace = office.root / "trace"
    office.configure(desk={"port": 0})
    office.teach("Northwind Bank", "finance")
    office.drop("a.pdf", letter("Northwind Bank", kind="PDF"))
    office.prefix = [
        program("strace"),
        "-f",
        "--seccomp-bpf",
        "-o",
        trace,
        "-e",
        "connect,sendto,sendmsg,sendmmsg,bind,execve",
    ]
    with office.start("run") as tracer:
        link = eventually(lambda: re.search(r"http://\S+(?=\n)", office.log))[0]
        eventually(lambda: office.rows("SELECT * FROM documents WHERE text != ''"))
        assert httpx.get(link, follow_redirects=True, trust_env=False).status_code == 200
        psutil.Process(tracer.pid).children()[0].terminate()
        assert tracer.wait(30) == 0

    calls = trace.read_text()
    assert "sortroom.work.worker" in calls
    assert re.findall(r'^\d+ +(\w+)\(.*sa_family=AF_INET.*?"(.*?)"', calls, re.M) == [("bind", "127.0.0.1")]


@pytest.mark.parametrize("arguments", [["--help"], ["search", "word"], ["status"], ["run", "--once"]])
def test_neither_the_daemon_nor_a_query_loads_an_image_library(office, arguments):
    office.plain()
    office.drop("a.png", scan())
    office.prefix = [sys.executable, "-X", "importtime"]
    imported = set(re.findall(r"\| +(\w+)$", office.run(*arguments).stderr, re.M))
    assert "click" in imported
    assert imported.isdisjoint(IMAGE_LIBRARIES)


def test_idle_workers_are_released_and_started_again(office):
    pool, before = Pool(office.config), set(psutil.Process().children())
    reports = pool.call(tasks.report)
    pool.release_idle()
    assert set(psutil.Process().children()) > before
    pool.release_idle(0)
    assert set(psutil.Process().children()) == before
    assert pool.call(tasks.report) == reports
    pool.close()


def test_systemd_hears_that_the_daemon_is_ready_and_alive(office):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0sortroom-test-{id(office)}")
        manager.settimeout(30)
        office.environment["NOTIFY_SOCKET"] = f"@sortroom-test-{id(office)}"
        with office.daemon():
            assert [manager.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]


def test_the_service_unit_passes_systemds_check(office, tmp_path):
    office.configure(inbox=str(tmp_path / "scans 100%"))
    (unit := tmp_path / "sortroom.service").write_text(office.run("service").stdout)
    checked = subprocess.run([program("systemd-analyze"), "verify", unit], capture_output=True, text=True)
    assert (checked.returncode, "sortroom.service" in checked.stderr) == (0, False), checked.stderr
    assert f'ReadWritePaths="-{tmp_path}/scans 100%%"' in unit.read_text()


def test_doctor_names_each_fault_and_its_fix(office, unprivileged):
    assert "FAIL" not in office.run("doctor").stdout
    (office.root / "review").mkdir(mode=0o555)
    office.plugin("broken", "import no_such_module")
    failures = {
        check["subject"]: check for check in office.json("doctor", code=1) if check["level"] == "FAIL"
    }
    assert failures.keys() == {"review", "plugins"}
    assert all(check["fix"] for check in failures.values())


def test_the_demo_files_its_mail_and_ends_at_the_desk(office):
    with office.start("demo", "show") as demo:
        eventually(lambda: "Review desk: http" in office.log or "no desk on" in office.log)
        eventually(lambda: len(re.findall(r" #\d+ ", office.log)) == 18)
        eventually(lambda: office.json("search", "--finding", "total>1000", "--config", "show"))
        demo.terminate()
        assert demo.wait(30) == 0
    counts = office.json("status", "--config", "show")["documents"]
    assert counts == {
        "filed": 11,
        "review": 4,
        "duplicate": 1,
        "split": 2,
    }
    assert office.files("show/departments").keys() >= {
        "facilities/2023-08-19_yard.jpg",
        "facilities/2024-05-28_Fenwick Plumbing_plumber.pdf",
        "logistics/2024-06-05_Kestrel Freight_stack-part2.pdf",
        "logistics/2024-06-12_Kestrel Freight_invoice.pdf",
    }
    fields = ("document_number=20417", "total=1190.00", "currency=EUR", "due_date=2024-07-12")
    assert len(office.json("search", *(f"--finding={each}" for each in fields), "--config", "show")) == 1


def test_a_demo_that_was_interrupted_is_prepared_again(tmp_path):
    def interrupt(line):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        demonstration.prepare(tmp_path / "demo", interrupt)
    config = configfile.load(demonstration.prepare(tmp_path / "demo", print))
    assert (len(config.rules), len([*config.logos.glob("*/*/*.png")])) == (1, 3)


def test_a_workspace_goes_on_where_it_is_moved_to(office, tmp_path):
    office.teach("Northwind Bank", "finance")
    office.configure(settings=only("logo"))
    office.drop("a.png", first := letter("Northwind Bank"))
    office.drain()

    office.root = office.root.rename(tmp_path / "elsewhere")
    office.inbox = office.root / "inbox"
    office.drop("again.png", first)
    office.drop("b.png", letter("Northwind Bank", seed=1))

    statuses = {name: row["status"] for name, row in office.drain().items()}
    assert statuses == {"a.png": "filed", "again.png": "duplicate", "b.png": "filed"}
    office.run("verify")
