"""Dates and times in text, and what their labels say. Nothing here looks at pixels."""

from sortroom.dates.grammar import Grammar, WrittenDate, time_beside
from sortroom.dates.labels import Label, label_in
from sortroom.dates.order import Context, Settled, doubt, settle
from sortroom.dates.times import find_time

__all__ = [
    "Context",
    "Grammar",
    "Label",
    "Settled",
    "WrittenDate",
    "doubt",
    "find_time",
    "label_in",
    "settle",
    "time_beside",
]
