import pytest

from sortroom.config import Config
from sortroom.pages import open_scan


@pytest.fixture
def opened(tmp_path):
    def do(content, **config):
        path = tmp_path / "scan.txt"  # the extension must not matter
        path.unlink(missing_ok=True)  # an earlier scan may still be open
        path.write_bytes(content)
        return open_scan(path, Config.model_validate(config))

    return do
