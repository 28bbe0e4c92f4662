"""SIGKILL before and after every call that changes a disk or commits."""

import hashlib
import itertools
import os

import pytest

from sortroom import operations
from sortroom.filing import disk
from sortroom.filing.journal import Changed
from sortroom.findings import Finding
from sortroom.jobs import Analysis, Part
from sortroom.mailroom import Mailroom, audit, intake
from sortroom.routing.evidence import Origin
from tests.killing import killed_at
from tests.office import ADA, eventually, scan

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


def take(room, path, **fields):
    analysis = Analysis(
        hashlib.sha256(path.read_bytes()).hexdigest(), 1, (Finding("k", "v"),), {"": "1"}, **fields
    )
    return intake.take(room, intake.Examined(path, Origin(path.name, "inbox", "", "2025-01-31"), analysis))


def restart(config):
    room = Mailroom(config)
    with room.filer.turn():
        assert not room.filer.has_unfinished()
    return room


@pytest.fixture(params=["one device", "two devices"])
def config(request, office):
    office.plain()
    if request.param == "two devices":
        (office.root / "departments").symlink_to(request.getfixturevalue("other_device"))
    Mailroom(office.config).close()
    return office.config


def test_a_kill_at_any_step_of_filing_leaves_the_scan_exactly_once(office, config):
    expected = {}
    for step in itertools.count():
        path = office.drop(f"{step}.png", expected.setdefault(f"post/{step}.png", b"scan %d" % step))
        died = killed_at(step, config, lambda room, path=path: take(room, path))
        with restart(config) as room:
            if path.exists():
                take(room, path)
        assert office.files("departments") == expected
        assert office.files("inbox") == office.files("duplicates") == {}
        if not died:
            break
    assert step > 20
    assert [row["path"] for row in office.rows("SELECT * FROM documents")] == [
        f"departments/{p}" for p in expected
    ]
    assert len(office.rows("SELECT * FROM history")) == len(office.rows("SELECT * FROM findings")) == step + 1


def test_a_kill_at_any_step_of_a_correction_leaves_index_and_folders_agreed(office, config):
    with Mailroom(config) as room:
        id = take(room, office.drop("a.png", b"scan")).id
    for step in itertools.count():
        died = killed_at(step, config, lambda room, step=step: operations.move(room, ADA, id, f"d{step}"))
        with restart(config) as room:
            assert office.files("departments") == {f"{room.index.document(id).department}/a.png": b"scan"}
            assert audit.compare(room) == audit.Audit(intact=1)
        if not died:
            break
    assert step > 20


def test_a_kill_at_any_step_of_splitting_queues_each_part_once(office):
    office.plain()
    Mailroom(config := office.config).close()
    for step in itertools.count():
        path = office.drop(f"{step}.pdf", b"stack %d" % step)
        split = {
            "split": "in two",
            "parts": tuple(Part(f"{step}/{n}", f"{step}-{n}.pdf", f"{step}{n}") for n in (1, 2)),
        }
        died = killed_at(step, config, lambda room, path=path, split=split: take(room, path, **split))
        with restart(config) as room:
            if path.exists():
                take(room, path, **split)
            assert room.index.counts() == {"split": step + 1, "waiting": 2 * (step + 1)}
        if not died:
            break
    assert len(office.files("originals")) == step + 1


def test_a_daemon_killed_again_and_again_files_each_scan_once(office):
    office.plain()
    mail = {f"post/{seed}.png": scan(seed) for seed in range(150)}
    for name, content in mail.items():
        office.drop(name.removeprefix("post/"), content)
    (office.root / "departments/post").mkdir(parents=True)

    def placed():
        return len(os.listdir(office.root / "departments/post"))

    for _ in range(3):
        before = placed()
        with office.start("run", "--once") as process:
            eventually(lambda before=before, process=process: placed() > before or process.poll() is not None)

    assert len(office.drain()) == len(mail)
    assert office.files("departments") == mail
    assert office.files("inbox") == office.files("duplicates") == {}


def test_a_file_that_changed_after_analysis_is_given_back_untouched(office, config):
    path = office.drop("a.png", b"first page, second page")
    stale = Analysis(hashlib.sha256(b"first page").hexdigest(), 1)
    with Mailroom(config) as room, pytest.raises(Changed):
        intake.take(room, intake.Examined(path, Origin("a.png", day="2025-01-31"), stale))
    assert office.files("inbox") == {"a.png": b"first page, second page"}
    assert office.files("departments") == {}
    assert office.rows("SELECT * FROM documents") == []


def test_bytes_written_in_the_middle_of_a_move_are_not_lost(office, config, monkeypatch):
    path, publish = office.drop("a.png", b"first page"), disk.publish
    with path.open("ab", buffering=0) as scanner, Mailroom(config) as room:
        monkeypatch.setattr(
            disk,
            "publish",
            lambda *given, **named: (publish(*given, **named), scanner.write(b", second page")),
        )
        with pytest.raises(Changed):
            take(room, path)
    assert office.files("inbox") == {"a.png": b"first page, second page"}
    assert office.files("departments") == {}


def test_a_claim_that_the_journal_does_not_know_is_taken_as_a_scan(office):
    office.plain()
    office.drop(".sortroom-claim-0123456789", scan())
    office.drain()
    assert list(office.files("departments").values()) == [scan()]


def test_a_scan_that_staff_take_between_a_kill_and_the_restart_is_never_delivered_twice(office, config):
    in_doubt = 0
    for step in itertools.count():
        path = office.drop(f"{step}.png", content := b"scan %d" % step)
        died = killed_at(step, config, lambda room, path=path: take(room, path))
        delivered = config.departments / "post" / path.name
        if was_taken := delivered.exists():
            delivered.unlink()
        for second in itertools.count():  # and the recovery is killed too
            if not killed_at(second, config, lambda room: restart(config)) or not was_taken:
                break
        with restart(config) as room:
            if path.exists():
                take(room, path)
            [document] = room.index.copies(hashlib.sha256(content).hexdigest())
        assert delivered.exists() != was_taken
        if document.status == "review":
            in_doubt += 1
            assert (document.path.read_bytes(), "may have taken it" in document.reason) == (content, True)
        assert office.files("inbox") == {}
        if not died:
            break
    assert len(office.files("review")) == in_doubt > 0


def test_a_rename_that_is_killed_at_any_step_has_happened_wholly_or_not_at_all(office):
    office.plain()
    office.teach("name 0", "finance")
    with Mailroom(config := office.config) as room:
        id = take(room, office.drop("a.png", b"scan")).id
        operations.move(room, ADA, id, "finance", "name 0")
    name = "name 0"
    for step in itertools.count():
        new = f"name {step + 1}"
        died = killed_at(
            step, config, lambda room, old=name, new=new: operations.rename_sender(room, ADA, old, new)
        )
        with Mailroom(config) as room, room.turn():
            [sender] = room.directory.senders
            assert (room.index.document(id).sender, len(sender.samples)) == (sender.name, 1)
        assert sender.name in (name, new)
        name = sender.name
        if not died:
            break
    assert (step > 6, name) == (True, new)
