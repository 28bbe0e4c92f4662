import pytest

from sortroom import Mailroom
from tests.letterhead.mail import Clerk
from tests.office import only


@pytest.fixture
def clerk(office):
    office.configure(settings=only("logo", "letterhead", "imprint"))
    with Mailroom(office.config) as room:
        yield Clerk(room, office)
