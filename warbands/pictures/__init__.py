"""Warbands' banners and models' photos: storing, serving and deleting them."""

from warbands.pictures.keys import pictures_in
from warbands.pictures.store import bring_pictures, picture_bytes, store_picture

__all__ = ["bring_pictures", "picture_bytes", "pictures_in", "store_picture"]
