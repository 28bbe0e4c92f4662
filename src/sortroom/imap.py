"""One folder on an IMAP server. Nothing here deletes a message, or lets a secret into an error."""

import logging
import os
import shlex
import ssl
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError

from sortroom.config import Imap
from sortroom.errors import Unavailable

logging.getLogger("imapclient").setLevel(logging.ERROR)  # below that it prints whatever it sends

TIMEOUT_SECONDS = 30  # for an answer from the server, or from the password command
BLOCK_BYTES = 4 << 20  # of a message, in memory at a time


class Refused(Unavailable):
    """The server has refused the password. Trying often could lock the account."""


class Folder:
    def __init__(self, client: IMAPClient, settings: Imap, *, readonly: bool) -> None:
        self._client, self._settings = client, settings
        if settings.move_to and not client.has_capability("MOVE"):  # the other way is to copy and delete
            raise Unavailable("the server cannot move messages. Remove `move_to`")
        if settings.move_to and not readonly and not client.folder_exists(settings.move_to):
            client.create_folder(settings.move_to)
        self.validity = int(client.select_folder(settings.folder, readonly)[b"UIDVALIDITY"])
        """A UID means the same message only for as long as this stays the same."""
        self._listed: set[int] = set()

    def uids(self) -> list[int]:
        self._client.noop()
        self._listed = set(self._client.search("UNDELETED"))
        return sorted(self._listed)

    def sizes(self, uids: Sequence[int]) -> dict[int, int]:
        """As the server estimates them, and only for the messages that are still there."""
        return {uid: int(about[b"RFC822.SIZE"]) for uid, about in self._fetch(uids, "RFC822.SIZE").items()}

    def blocks(self, uid: int) -> Iterator[bytes]:
        """The message as it is stored, without marking it. Raises LookupError once it is gone."""
        start = 0
        while not start % BLOCK_BYTES:
            block = self._fetch([uid], f"BODY.PEEK[]<{start}.{BLOCK_BYTES}>")[uid][b"BODY[]<%d>" % start]
            if block is None:
                raise LookupError(uid)
            if not block:
                return
            yield block
            start += len(block)

    def _fetch(self, uids: Sequence[int], item: str) -> dict[int, dict[bytes, Any]]:
        return dict(self._client.fetch(uids, [item]))

    def mark(self, uids: Sequence[int]) -> None:
        if self._settings.move_to:
            self._client.move(uids, self._settings.move_to)
        else:
            self._client.add_flags(uids, [SEEN], silent=True)

    def wait(self, pause: Callable[[float], bool]) -> None:
        """Until there may be new mail. `pause` waits some seconds, and says whether to stop."""
        if not self._client.has_capability("IDLE"):
            pause(self._settings.poll_seconds)
        elif self._listed.issuperset(
            self._client.search("UNDELETED")
        ):  # or it came while we worked, and IDLE will not say so
            deadline = monotonic() + self._settings.poll_seconds
            self._client.idle()
            while monotonic() < deadline and not pause(0) and not self._client.idle_check(0.5):
                pass
            self._client.idle_done()


@contextmanager
def opened(settings: Imap, root: Path, *, readonly: bool = False) -> Iterator[Folder]:
    """Whatever goes wrong with the server, in the `with` too, is raised as Unavailable."""
    secret = _secret(settings, root)
    try:
        ca_file = settings.ca_file and root / settings.ca_file.expanduser()
        if ca_file and not ca_file.is_file():
            raise Unavailable(f"its ca_file {ca_file} does not exist")
        tls = ssl.create_default_context(cafile=ca_file)
        client = IMAPClient(
            settings.host, settings.port, ssl=not settings.starttls, ssl_context=tls, timeout=TIMEOUT_SECONDS
        )
        with closing(client.socket()):
            if settings.starttls:
                client.starttls(tls)
            with closing(client.socket()):
                _sign_in(client, settings, secret)
                yield Folder(client, settings, readonly=readonly)
                with suppress(IMAPClientError, OSError):
                    client.logout()
    except LoginError as error:
        raise Refused(
            f"{settings.host} refused {settings.user}: {str(error).replace(secret, '***')}"
        ) from None
    except ssl.SSLCertVerificationError as error:
        fix = "If it is your own, name its authority in `ca_file`"
        raise Unavailable(
            f"the certificate of {settings.host} is not trusted ({error.verify_message}). {fix}"
        ) from None
    except (IMAPClientError, OSError) as error:
        place = getattr(error, "filename", None) or settings.host
        cause = getattr(error, "strerror", None) or str(error)
        raise Unavailable(f"{place}: {cause.replace(secret, '***')}") from None


def _sign_in(client: IMAPClient, settings: Imap, secret: str) -> None:
    if settings.oauth:
        client.oauth2_login(settings.user, secret)
    elif client.has_capability("AUTH=PLAIN") or not (settings.user + secret).isascii():
        client.plain_login(settings.user, secret)
    else:
        client.login(settings.user, secret)


def _secret(settings: Imap, root: Path) -> str:
    """Asked for anew at each connection, since a token lasts about an hour."""
    try:
        if settings.password_env:
            source, text = f"the variable {settings.password_env}", os.environ.get(settings.password_env, "")
        elif settings.password_file:
            source = str(path := root / settings.password_file.expanduser())
            text = path.read_text("utf-8-sig")
        else:
            source, text = "password_command", _output(settings.password_command or "", root)
    except OSError as error:
        raise Unavailable(f"its password cannot be read: {error.filename}: {error.strerror}") from None
    except UnicodeError:
        raise Unavailable("its password is not UTF-8 text") from None
    if not (secret := next(iter(text.splitlines()), "")):
        raise Unavailable(f"{source} gives no password")
    return secret


def _output(command: str, root: Path) -> str:
    try:
        words = shlex.split(command)
        done = subprocess.run(words, cwd=root, input=b"", capture_output=True, timeout=TIMEOUT_SECONDS)
    except ValueError as error:
        raise Unavailable(f"password_command cannot be read: {error}") from None
    except subprocess.TimeoutExpired:
        raise Unavailable(f"password_command has not ended in {TIMEOUT_SECONDS} seconds") from None
    if done.returncode:
        raise Unavailable(f"password_command has failed with status {done.returncode}")
    return done.stdout.decode()
