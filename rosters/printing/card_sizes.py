"""The sizes of cards, and the heights of their parts. They are in millimetres, and match print-cards.css."""

import math
from dataclasses import dataclass

from rosters.printing.card_text import Paragraph
from rosters.printing.measuring import BLACKLETTER, BOLD, MM_PER_POINT, Run, line_count
from warbands.stat_blocks import StatBlock

LEADING = 1.15
# Keywords, their reminders and sources, relative to the text.
SMALL = 0.9
PARAGRAPH_GAP = 0.6
WEAPON_GAP = 1.1
BESIDE_GAP = 2
PROFILE_HEIGHT = 9.6
TRACK_LINE = 3.4
TRACK_BOX = 2.5
TRACK_LABELS = 22
GALLERY_PHOTO = 13
GALLERY_GAP = 1
MARKER_ROW = 3.2
MARKER_LABEL_WIDTH = 12
NAME_POINTS = 6
FOOT_POINTS = 5.5
OWNER_SHARE = 0.55
RULED_LINE = 5.5
# Between the text and the foot of the card.
FOOT_GAP = 2


@dataclass(frozen=True)
class CardSize:
    # Inside the card's padding.
    width: float
    height: float
    columns: int
    rows: int
    title_points: float
    # The sizes of text, largest first, and the sides of the portrait, smallest first.
    points: tuple[float, ...]
    portraits: tuple[int, ...]

    def head_height(self, block: StatBlock, portrait: int, step: int) -> float:
        """The portrait and the names beside it, the profile, and a campaign's track."""
        width, points = self.width - portrait - BESIDE_GAP, self.points[step]
        names = (
            self.title_height(block.title, width)
            + text_height(width, Run(f"Cost {block.price}", points, BOLD), Run(f"· {block.subtitle}", points))
            + text_height(width, Run(", ".join(block.keywords), points * SMALL))
        )
        boxes = len(block.track.boxes) + len(block.track.scar_boxes) if block.track else 0
        track = math.ceil((boxes * TRACK_BOX + TRACK_LABELS) / self.width) * TRACK_LINE if boxes else 0
        return max(portrait, names) + PROFILE_HEIGHT + track

    def title_height(self, title: str, width: float) -> float:
        lines = line_count(width, Run(title, self.title_points, BLACKLETTER))
        return lines * self.title_points * MM_PER_POINT + PARAGRAPH_GAP

    def paragraph_height(self, paragraph: Paragraph, step: int) -> float:
        points = self.points[step] * (SMALL if paragraph.kind == "keyword" else 1)
        lead = Run(paragraph.lead, points, BOLD)
        if paragraph.kind == "weapon":
            beside = Run("", points).width_of(paragraph.aside) + BESIDE_GAP
            name = text_height(max(self.width - beside, self.width / 4), lead)
            return WEAPON_GAP + name + text_height(self.width, Run(paragraph.text, points * SMALL))
        # A source is never broken between lines, so it is measured as one word.
        source = Run(paragraph.source.replace(" ", "_"), points * SMALL)
        runs = (lead, Run(paragraph.text, points), source)
        return PARAGRAPH_GAP + text_height(self.width, *runs)

    @property
    def photos_in_row(self) -> int:
        return int(self.width // (GALLERY_PHOTO + GALLERY_GAP))


def text_height(width: float, *runs: Run) -> float:
    return line_count(width, *runs) * runs[0].points * MM_PER_POINT * LEADING


CARD_SIZES = {
    # 86 by 116 mm.
    "cards": CardSize(78, 108, 2, 2, title_points=16, points=(9, 8.2, 7.4), portraits=(14, 22, 30, 38)),
    # 63 by 88 mm, which is what card sleeves hold.
    "poker": CardSize(57, 82, 3, 3, title_points=12, points=(7.5, 7, 6.4), portraits=(10, 15, 20, 26)),
}
