"""Reading a list in any format. An import flows one way, and import-linter holds it to that:

    bytes -> `formats` -> Draft -> `matching` -> ImportMatch -> roster file

A `Draft` is the list in the file's own words. An `ImportMatch` is that draft as a roster file for the list
that suits it best. `loading` runs these steps in order, and `review` asks the player what is unclear.
Firestep's own files skip the draft, and `restoring` brings them back.
"""
