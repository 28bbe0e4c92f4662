from pathlib import Path

import pytest

from benchmarks.logo.office import Office
from sortroom.specimens import logo


@pytest.fixture
def office(tmp_path: Path) -> Office:
    """An installation that has been taught nothing."""
    return Office(tmp_path)


@pytest.fixture(scope="session")
def taught(tmp_path_factory: pytest.TempPathFactory) -> Office:
    """One that knows two senders and its own logo from colour artwork. Tests must not teach it more."""
    office = Office(tmp_path_factory.mktemp("taught"))
    office.drop({name: logo(name) for name in ("Alder Bank", "Birch Freight")})
    office.drop({"Example Works": logo("Example Works")}, "_own")
    return office
