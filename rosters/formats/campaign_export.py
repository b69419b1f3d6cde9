"""Writing the `campaign` of a roster file."""

from typing import Any

from armoury.campaign_rules import CampaignRules
from rosters.formats.line_export import LineWriter, given, named
from warbands.battle_reports import portable_reports
from warbands.careers import discovery_name
from warbands.document import Discovery, Fallen, Part
from warbands.rules import Sheet

# What ties a record to this server's ids and leagues.
_LOCAL = {"subject": True, "reference": True, "ransom": True, "battle": True, "notices": True}


def campaign_fields(sheet: Sheet, writer: LineWriter) -> dict[str, Any]:
    campaign, rules = sheet.document.campaign, sheet.catalogue.edition.campaign
    if campaign is None or rules is None:
        return {}
    seats = {"__all__": {"seat"}}
    in_league = {"result": {**_LOCAL, "opponents": seats}, "rivals": seats}
    fields = {
        "game": campaign.game,
        **sheet.system.state_fields(sheet),
        "discoveries": [_discovery(rules, found) for found in campaign.discoveries],
        "strongbox": sheet.purse,
        **campaign.model_dump(include={"open_step", "final_game"}),
        "ending": campaign.ending and _record(campaign.ending, {}),
        "raised_limits": [[choice.option, choice.value] for choice in campaign.raised_limits],
        "games": [_record(game, _LOCAL) for game in campaign.games],
        "reports": [_record(report, {}) for report in portable_reports(campaign)],
        "fallen": [_fallen(sheet, writer, fallen) for fallen in campaign.fallen],
    }
    unfinished = {"unfinished": _record(campaign.unfinished, in_league)} if campaign.unfinished else {}
    return given(fields) | {"ledger": [_record(line, _LOCAL) for line in campaign.ledger]} | unfinished


def _record(part: Part, left_out: dict[str, Any]) -> dict[str, Any]:
    return part.model_dump(mode="json", exclude_defaults=True, exclude=left_out)


def _discovery(rules: CampaignRules, found: Discovery) -> str | dict[str, Any]:
    find = rules.find(found.location, found.find)
    if find is None:
        return {"name": f"{found.location}: {found.find}", "retired": True}
    return named(
        given({"name": discovery_name(rules, found), "game": find.lasts == "one game" and found.game})
    )


def _fallen(sheet: Sheet, writer: LineWriter, fallen: Fallen) -> dict[str, Any]:
    is_retired = sheet.catalogue.entry(fallen.model.entry)[1] == "retired"
    fate = fallen.model_dump(include={"game", "cause", "may_return"}) | {"retired": is_retired}
    return writer.model(fallen.model) | given(fate)
