"""Reading a list in any format.

`recognise` finds the format by content, and each format's reader makes a `Draft`: the list in the file's own
words. `fitting` turns a draft into a roster file for one list of one edition, and `inference` finds the list
that fits best.
"""
