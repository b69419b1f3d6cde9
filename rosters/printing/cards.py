"""Filling cards. What a model must say comes first, then its keywords, a larger photo and lines for notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from armoury.edition import Edition
from rosters.printing import card_sizes as sizes
from rosters.printing.card_sizes import CardSize, text_height
from rosters.printing.card_text import Paragraph, keyword_paragraphs, paragraphs_of
from rosters.printing.measuring import Run
from rosters.printing.members import Member, Members, marker_boxes
from warbands.stat_blocks import StatBlock

T = TypeVar("T")

# The rows of marker boxes on one card. The rest of a larger stack continues on another card.
_MOST_MARKER_ROWS = 6


@dataclass
class Card:
    # None on a blank card.
    block: StatBlock | None
    # The height that is still free, in millimetres.
    room: float
    # An index into the size's `points`.
    step: int = 0
    # An index into the size's `portraits`. Only a model's first card has a portrait.
    portrait: int = 0
    photo: str = ""
    number: int = 1
    total: int = 1
    marker_rows: Sequence[Member] = ()
    gallery: list[list[Member]] = field(default_factory=list)
    paragraphs: list[Paragraph] = field(default_factory=list)
    has_every_keyword: bool = True

    @property
    def ruled_lines(self) -> range:
        return range(int(self.room // sizes.RULED_LINE))


@dataclass(frozen=True)
class Deck:
    """Makes the cards of one warband."""

    edition: Edition
    size: CardSize
    # What the foot of each card says: the names of the warband and its player.
    owner: str

    def cards_of(self, block: StatBlock, members: Members) -> list[Card]:
        """The layout with the fewest cards. Among those, the one with most keywords and the best photo."""
        # In a game with markers, the members' names stand beside their boxes.
        required = paragraphs_of(block, has_names=not marker_boxes(self.edition))
        keywords = keyword_paragraphs(self.edition, block)
        portraits = range(len(self.size.portraits) if members.photo else 1)
        layouts = [
            self._layout(block, members, required, keywords, step, portrait)
            for step in range(len(self.size.points))
            for portrait in portraits
        ]

        def merit(cards: list[Card]) -> tuple[int, ...]:
            first, printed = cards[0], sum(len(card.paragraphs) for card in cards)
            # The smallest portrait is too small to know a model by, so it comes after fewer keywords.
            return -len(cards), first.portrait > 0, printed, first.portrait - first.step, -first.step

        return max(layouts, key=merit)

    def blank_card(self) -> Card:
        rows = [Member("", "")] if marker_boxes(self.edition) else []
        head = self.size.portraits[0] + sizes.PROFILE_HEIGHT
        return Card(None, self.size.height - head - self._foot_height(rows), marker_rows=rows)

    def pages(self, cards: list[Card]) -> list[list[list[Card]]]:
        """The cards in rows, and the rows in pages."""
        return _batched(_batched(cards, self.size.columns), self.size.rows)

    def _layout(
        self,
        block: StatBlock,
        members: Members,
        required: list[Paragraph],
        keywords: list[Paragraph],
        step: int,
        portrait: int,
    ) -> list[Card]:
        size, cards = self.size, list[Card]()
        marker_rows = _batched(members.all, _MOST_MARKER_ROWS) if marker_boxes(self.edition) else []

        def add_card() -> None:
            rows = marker_rows.pop(0) if marker_rows else []
            if cards:
                head = size.title_height(block.title, size.width) + sizes.PARAGRAPH_GAP
            else:
                head = size.head_height(block, size.portraits[portrait], step)
            room = size.height - head - self._foot_height(rows)
            cards.append(Card(block, room, step, portrait, members.photo, len(cards) + 1, marker_rows=rows))

        def card_with_room(height: float) -> Card:
            if cards[-1].room < height:
                add_card()
            cards[-1].room -= height
            return cards[-1]

        add_card()
        for row in _batched(members.gallery, size.photos_in_row):
            names = max(_label_height(member, sizes.GALLERY_PHOTO) for member in row)
            card_with_room(sizes.GALLERY_GAP + sizes.GALLERY_PHOTO + names).gallery.append(row)
        for paragraph in required:
            card_with_room(size.paragraph_height(paragraph, step)).paragraphs.append(paragraph)
        last_with_text = len(cards) - 1
        while marker_rows:
            add_card()
        for card in cards[last_with_text:]:
            keywords = self._add_keywords(card, keywords)
        cards[-1].has_every_keyword = not keywords
        for card in cards:
            card.total = len(cards)
        return cards

    def _add_keywords(self, card: Card, keywords: list[Paragraph]) -> list[Paragraph]:
        """Returns those that do not fit."""
        left_over = []
        room = card.room - sizes.WEAPON_GAP  # A line sets the keywords apart.
        for keyword in keywords:
            if (height := self.size.paragraph_height(keyword, card.step)) <= room:
                card.paragraphs.append(keyword)
                card.room = room = room - height
            else:
                left_over.append(keyword)
        return left_over

    def _foot_height(self, rows: Sequence[Member]) -> float:
        """The marker boxes under their headings, and the last line, which the owner shares with a remark."""
        heights = [max(sizes.MARKER_ROW, _label_height(row, sizes.MARKER_LABEL_WIDTH)) for row in rows]
        markers = sizes.MARKER_ROW + sum(heights) if rows else 0
        owner = text_height(self.size.width * sizes.OWNER_SHARE, Run(self.owner, sizes.FOOT_POINTS))
        return sizes.FOOT_GAP + markers + owner


def _label_height(member: Member, width: float) -> float:
    return text_height(width, Run(member.label, sizes.NAME_POINTS))


def _batched(things: Sequence[T], count: int) -> list[list[T]]:
    return [list(things[start : start + count]) for start in range(0, len(things), count)]
