"""The steps after a game, as plain Python.

The document holds only the player's answers. `replaying.replay` runs the rules over them from the start, and
stops at the first question that has none. An answer whose question is not asked is kept, unused, so any
answer can be changed and changed back. Nothing changes on the roster until the whole is confirmed.
"""
