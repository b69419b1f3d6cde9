"""Each browser's session is a row on the server, where it can be ended."""
