"""The pack format, as pydantic models. docs/packs.md describes it for authors."""
