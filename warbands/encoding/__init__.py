"""Turning a player's file into a stored picture. It runs in a process of its own, without Django."""
