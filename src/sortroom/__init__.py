"""Sortroom's public names. Each loads on first use, so that commands start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sortroom.config import Config as Config
    from sortroom.config import Section as Section
    from sortroom.engines.settings import TextSettings as TextSettings
    from sortroom.errors import ConfigError as ConfigError
    from sortroom.errors import SortroomError as SortroomError
    from sortroom.errors import UnreadableScan as UnreadableScan
    from sortroom.findings import PROBLEM as PROBLEM
    from sortroom.findings import WHOLE as WHOLE
    from sortroom.findings import Box as Box
    from sortroom.findings import Finding as Finding
    from sortroom.findings import Line as Line
    from sortroom.findings import Word as Word
    from sortroom.ibans import find_ibans as find_ibans
    from sortroom.index import Index as Index
    from sortroom.mailroom import Mailroom as Mailroom
    from sortroom.operations import User as User
    from sortroom.pages import Page as Page
    from sortroom.pages import Scan as Scan
    from sortroom.pages import open_scan as open_scan
    from sortroom.plugin import Action as Action
    from sortroom.plugin import Analyzer as Analyzer
    from sortroom.plugin import Learner as Learner
    from sortroom.plugin import Router as Router
    from sortroom.plugin import hookimpl as hookimpl
    from sortroom.senders import Lesson as Lesson
    from sortroom.senders import Sample as Sample
    from sortroom.stockwords import is_stock_word as is_stock_word
    from sortroom.words import fold as fold

_HOMES = {
    "Config": "config",
    "Section": "config",
    "TextSettings": "engines.settings",
    "ConfigError": "errors",
    "SortroomError": "errors",
    "UnreadableScan": "errors",
    "Box": "findings",
    "Finding": "findings",
    "Line": "findings",
    "PROBLEM": "findings",
    "WHOLE": "findings",
    "Word": "findings",
    "find_ibans": "ibans",
    "Index": "index",
    "Mailroom": "mailroom",
    "User": "operations",
    "Page": "pages",
    "Scan": "pages",
    "open_scan": "pages",
    "Action": "plugin",
    "Analyzer": "plugin",
    "Learner": "plugin",
    "Router": "plugin",
    "hookimpl": "plugin",
    "Lesson": "senders",
    "Sample": "senders",
    "is_stock_word": "stockwords",
    "fold": "words",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sortroom' has no attribute {name!r}")
    return getattr(import_module(f"sortroom.{_HOMES[name]}"), name)
