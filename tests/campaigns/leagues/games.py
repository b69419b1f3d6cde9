"""Reading and playing out a league's games."""

from html.parser import HTMLParser

from armoury.installed import current_registry
from campaigns.sequence import edits
from campaigns.sequence.replaying import replay
from tests.campaigns.players import LIEUTENANT
from warbands.document import Events
from warbands.revisions import save_edit
from warbands.rules import evaluate

OWES = "Owes post-game steps"


def said(game):
    return [side.confirmation for side in game.sides.all()]


def outcomes(game):
    return [side.outcome for side in game.sides.all()]


def pay_ransom(payer, amount):
    """The payer's result is in. Its Lieutenant is captured by the first opponent."""
    do_steps(payer, ransom=amount)


def ransoms(player):
    return [line.amounts.get("ducats", 0) for line in player.campaign.ledger if line.kind == "ransom"]


def do_steps(player, *, ransom=0, reinforce=False, confirm=True):
    """Does the steps after the reported game without drawing their pages."""

    def values_for(question):
        if question.kind == "roll":
            return [1, 2] if question.key.startswith("trauma") else [1] * question.dice
        if question.kind == "number":
            return [min(ransom, question.most)]
        if question.key == "reinforcements":
            return ["call" if reinforce else "explore"]
        return [each.value for each in question.options[: 1 if question.kind == "choose" else None]]

    def answer_all(sheet):
        events = Events(out_of_action=(LIEUTENANT,) if ransom else ())
        change = edits.report_events(sheet, sheet.document.campaign.game, events)
        while True:
            sheet = evaluate(sheet.catalogue, change.document, like=sheet)
            if (question := replay(sheet, change.document.campaign.unfinished).question) is None:
                return change
            change = edits.answer(sheet, question.key, [str(value) for value in values_for(question)])

    sheet, _ = save_edit(player.warband, current_registry(), answer_all, None)
    if confirm:
        fields = {"game": sheet.document.campaign.game, "do": "confirm", "seal": edits.summary_digest(sheet)}
        player.client.post(f"{player.url}/campaign/steps", fields)
        assert player.campaign.unfinished is None


def news(player):
    """Reads a player's notifications, and dismisses them."""
    notifications = player.warband.notifications.all()
    text = " ".join(each.text for each in notifications)
    notifications.delete()
    return text


class _Form(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.fields, self.select = [], {}, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.fields = {}
            self.forms.append(self.fields)
        elif tag == "select":
            self.select = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self.select not in self.fields):
            self.fields[self.select] = attrs["value"]
        elif tag == "input" and (attrs.get("type") not in ("radio", "checkbox") or "checked" in attrs):
            self.fields[attrs.get("name")] = attrs.get("value", "on" if "checked" in attrs else "")


def form_with(name, response):
    """What a browser would send of the form that has this field, if nothing were touched."""
    parser = _Form()
    parser.feed(response.text)
    return next(fields for fields in parser.forms if name in fields)
