"""Lists as text: Firestep's own, those that other builders put on the clipboard, and those typed by hand."""
