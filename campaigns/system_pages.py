"""What a campaign system adds to the campaign's pages."""

from collections.abc import Mapping
from typing import Any, ClassVar

from armoury.systems import system_part
from campaigns.forms.adjusting import WARBAND_FORMS, Adjustment
from campaigns.forms.adjusting_models import MODEL_FORMS, ModelAdjustment
from campaigns.forms.starting import StartForm
from campaigns.pages import CampaignPage
from warbands.rules import Sheet


class SystemPages:
    # It is rendered by the system's start_fields.html.
    start_form: ClassVar[type[StartForm]] = StartForm
    # The forms of Adjust, in order.
    warband_forms: ClassVar[Mapping[str, type[Adjustment]]] = WARBAND_FORMS
    model_forms: ClassVar[Mapping[str, type[ModelAdjustment]]] = MODEL_FORMS
    # The reasons that Adjust suggests, besides those that suit every game.
    reasons: ClassVar[tuple[str, ...]] = ()

    def next_game(self, page: CampaignPage) -> dict[str, Any]:
        """The context of the system's next_game.html, which is part of the overview.

        `page.rivals` has the other warbands of a league, for a bonus that depends on their points or worth.
        """
        return {}


def pages_of(sheet: Sheet) -> SystemPages:
    system = sheet.catalogue.edition.ruleset.system
    assert system
    pages: type[SystemPages] = system_part(system, "pages").Pages
    return pages()
