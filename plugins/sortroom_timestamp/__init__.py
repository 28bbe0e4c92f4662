"""Dates: the one that a document gives itself, and those that cameras, faxes and rubber stamps add."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sortroom import Analyzer, hookimpl
from sortroom_timestamp.analyzers import FileDates, PaperStamps, Timestamp, TimestampSettings

if TYPE_CHECKING:
    import click

__all__ = ["FileDates", "PaperStamps", "Timestamp", "TimestampSettings"]


@hookimpl
def sortroom_analyzers() -> Iterable[type[Analyzer]]:
    return Timestamp, PaperStamps, FileDates


@hookimpl
def sortroom_commands() -> Iterable[click.Command]:
    from sortroom_timestamp.command import learn_stamps

    return (learn_stamps,)
