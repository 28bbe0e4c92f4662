"""Noticing that a share is not mounted. Its empty mount point would take scans and later hide them."""

import json
import os
from pathlib import Path

from sortroom import posix
from sortroom.config import Config
from sortroom.errors import Unavailable


class Mounts:
    """Remembers every mount point that scans have been filed under."""

    def __init__(self, config: Config) -> None:
        self._file = config.private / "mounts.json"
        # A mount that holds the workspace itself is evidently there.
        self._own = {str(folder) for folder in (config.root.resolve(), *config.root.resolve().parents)}

    def _known(self) -> list[str]:
        try:
            return list(json.loads(self._file.read_bytes()))
        except FileNotFoundError:
            return []
        except ValueError as error:
            raise Unavailable(f"{self._file} is damaged ({error}): delete it") from None

    def require(self, folder: Path) -> None:
        """Raise Unavailable if the folder lay on a mount that is gone."""
        known, real = self._known(), Path(os.path.realpath(folder))
        for above in (str(each) for each in (real, *real.parents) if str(each) not in self._own):
            mounted = os.path.ismount(above)
            if above in known and not mounted:
                raise Unavailable(f"{above} is not mounted. If it is no longer a share, delete {self._file}")
            if mounted and above not in known:
                known.append(above)
                draft = self._file.with_suffix(f".{os.getpid()}")
                draft.write_text(json.dumps(known))
                posix.sync(draft)
                draft.replace(self._file)
