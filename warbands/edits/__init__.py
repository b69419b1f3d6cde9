"""Every change to a warband, as a pure function from its sheet to a new document.

No edit is refused for breaking a rule of the game. An edit to one model of a stack changes them all,
apart from the edits of a member.
"""

from warbands.edits.change import Change, EditError
from warbands.edits.details import annotate, join_fireteam, join_unit, rename, rename_member, set_experience
from warbands.edits.kit import buy, drop, hand_over
from warbands.edits.members import grow, join, remove_member, shrink, split, split_member
from warbands.edits.roster import bench, duplicate, recruit, remove, reorder
from warbands.edits.unread import discard_unread, keep_as_note
from warbands.edits.warband import choose, describe, leave_event

__all__ = [
    "Change",
    "EditError",
    "annotate",
    "bench",
    "buy",
    "choose",
    "describe",
    "discard_unread",
    "drop",
    "duplicate",
    "grow",
    "hand_over",
    "join",
    "join_fireteam",
    "join_unit",
    "keep_as_note",
    "leave_event",
    "recruit",
    "remove",
    "remove_member",
    "rename",
    "rename_member",
    "reorder",
    "set_experience",
    "shrink",
    "split",
    "split_member",
]
