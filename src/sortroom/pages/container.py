"""What an e-mail and a zip have in common: files, each of which may be a scan."""

from collections.abc import Callable
from dataclasses import dataclass

from sortroom.findings import Finding


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    """In bytes, or about. It is known before the file is unpacked."""
    unpack: Callable[[], bytes]
    """Raises UnreadableScan."""
    is_embedded: bool = False
    """Whether a message shows it within its text."""
    left_out_as: str = ""
    """What it is, if its place alone shows that it is no document."""
    forwards: tuple[tuple[Finding, ...], ...] = ()
    """The headers of each forwarded message that it lies in, the outermost first."""


@dataclass(frozen=True)
class Container:
    members: list[Member]
    text: str = ""
    headers: tuple[Finding, ...] = ()
    flaw: str = ""
    """Why there may be more in it than its members."""
    is_cut_off: bool = False
