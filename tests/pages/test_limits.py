import hashlib
from contextlib import closing

from sortroom.jobs import Job
from sortroom.routing.evidence import Origin
from sortroom.work.pool import Pool
from tests.office import scan


def test_an_oversize_file_is_refused_unread_and_still_set_aside_under_its_hash(office):
    office.plain(limits={"megabytes": 0.01})
    path = office.drop("big.png", scan())
    with closing(Pool(office.config)) as pool:
        assert pool.examine(Job(str(path), Origin(path.name))).sha256 == ""
    assert "limits.megabytes" in office.run("analyze", path).stdout
    row = office.drain()["big.png"]
    assert (row["status"], row["sha256"]) == ("failed", hashlib.sha256(scan()).hexdigest())
    office.run("retry")
    assert office.files("failed") == {"big.png": scan()}
    office.plain()
    office.run("retry")
    assert office.files("departments") == {"post/big.png": scan()}
