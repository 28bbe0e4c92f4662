import re
from contextlib import contextmanager

import httpx
import pytest

from tests.office import eventually


@pytest.fixture(scope="session")
def serve():
    @contextmanager
    def running(office):
        """The real daemon. Yields its sign-in link and a client that sends the secret."""
        with office.daemon():
            link = eventually(lambda: re.search(r"(http://\S+)/\?token=(\S+)\n", office.log))
            with httpx.Client(
                base_url=link[1], headers={"Authorization": f"Bearer {link[2]}"}, timeout=60, trust_env=False
            ) as client:
                yield link[0].strip(), client

    return running
