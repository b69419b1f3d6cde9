"""The steps after a game, as plain Python.

The document holds only the player's answers. `script.replay` runs the rules over them from the start, and
stops at the first question that has none. So going back is dropping an answer, and nothing changes on the
roster until the whole is confirmed.
"""
