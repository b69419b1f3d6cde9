"""The changes that run a tournament. Each needs the tournament's lock, unless it says otherwise.

A change that has been made already does nothing, so a repeated request is harmless.
A refusal is an `EditError`.
"""
