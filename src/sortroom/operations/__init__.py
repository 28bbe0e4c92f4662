"""Everything that a user can change. The command line, the desk and the JSON API only call these.

Each takes the open workspace and the acting user, checks their rights, is entered in the history, and can be
undone as a whole unless it says otherwise.
"""

from sortroom.operations.acting import Change, User
from sortroom.operations.confirming import Confirmation, Entry, confirm, foresee
from sortroom.operations.correcting import hand_back, move, set_value, set_values
from sortroom.operations.deleting import Erasure, delete, erase
from sortroom.operations.exporting import Exported, export, open_searchable
from sortroom.operations.importing import Imported, import_archive
from sortroom.operations.naming import add_sender, forget_sender, merge_senders, move_sender, rename_sender
from sortroom.operations.rearranging import drop_pages, merge, split, turn_pages
from sortroom.operations.redoing import reanalyze, relink, retry
from sortroom.operations.teaching import Teaching, teach
from sortroom.operations.undoing import undo

__all__ = [
    "Change",
    "Confirmation",
    "Entry",
    "Erasure",
    "Exported",
    "Imported",
    "Teaching",
    "User",
    "add_sender",
    "confirm",
    "delete",
    "drop_pages",
    "erase",
    "export",
    "foresee",
    "forget_sender",
    "hand_back",
    "import_archive",
    "merge",
    "merge_senders",
    "move",
    "move_sender",
    "open_searchable",
    "reanalyze",
    "relink",
    "rename_sender",
    "retry",
    "set_value",
    "set_values",
    "split",
    "teach",
    "turn_pages",
    "undo",
]
