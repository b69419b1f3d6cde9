"""The text of Trench Companion's print-out, pasted from a viewer or taken out of a PDF."""
