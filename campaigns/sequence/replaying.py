"""Running a system's steps over the stored answers."""

from collections.abc import Iterator
from dataclasses import dataclass

from armoury.systems import system_part
from campaigns.sequence.play import Answered, JournalLine, Play, UnansweredError
from campaigns.sequence.questions import Question
from campaigns.sequence.result import done_deeds, end_game
from warbands.comparison import compare
from warbands.document import Events, PlayedGame, Result, Unfinished
from warbands.rules import Sheet

_LONGEST_NOTE = 4000


@dataclass(frozen=True)
class Progress:
    # The warband as the answers so far leave it.
    sheet: Sheet
    journal: list[JournalLine]
    used: list[Answered]
    # None once there is nothing more to ask.
    question: Question | None
    # The positions of the stored answers that no longer apply, and of those that may yet be reached.
    lapsed: list[int]
    waiting: list[int]

    def answered(self, key: str) -> Answered | None:
        return next((each for each in self.used if each.question.key == key), None)

    def asked(self, key: str) -> Question | None:
        if answered := self.answered(key):
            return answered.question
        return self.question if self.question and self.question.key == key else None


def steps_of(sheet: Sheet) -> type[Play]:
    system = sheet.catalogue.edition.ruleset.system
    assert system
    steps: type[Play] = system_part(system, "steps").Steps
    return steps


def replay(sheet: Sheet, unfinished: Unfinished) -> Progress:
    day = unfinished.result.day if unfinished.result else None
    play, question = steps_of(sheet)(sheet, unfinished, day), None
    try:
        if unfinished.result:
            _after_a_game(play, unfinished.result, unfinished.events or Events())
        else:
            _between_games(play, unfinished.errand)
    except UnansweredError as stop:
        question = stop.question
    lapsed: list[int] = []
    waiting: list[int] = []
    for position, answer in enumerate(unfinished.answers):
        if position not in play.answers.used:
            (lapsed if question is None or play.has_passed(answer) else waiting).append(position)
    return Progress(play.sheet, play.journal, play.used, question, lapsed, waiting)


def _after_a_game(play: Play, result: Result, events: Events) -> None:
    before, deeds = play.sheet, done_deeds(play.sheet, result, events)
    doers = {model.id: f" ({play.name(model)})" for model in before.models}
    end_game(play, events, deeds)
    play.update_campaign(open_step="quartermaster")
    play.after_game(result, events)
    game = PlayedGame(
        number=play.campaign.game - 1,
        day=result.day,
        scenario=result.scenario,
        opponents=tuple(opponent.name for opponent in result.opponents),
        outcome=result.outcome,
        points=result.points,
        score=result.score,
        deeds=tuple(deed.name + doers.get(done.model or 0, "") for deed, done in deeds),
        changes=tuple(_changes(before, play.sheet)),
        journal=tuple(line.text for line in play.journal),
        promotions=tuple(play.promotions()),
        losses=tuple(play.losses()),
        reinforced=play.campaign.open_step == "reinforcements",
        notices=tuple(play.notices),
        status=result.status,
        reference=result.reference,
        battle=result.battle,
    )
    play.update_campaign(games=(*play.campaign.games, game))


def _changes(before: Sheet, after: Sheet) -> Iterator[str]:
    for found in compare(before, after, with_progress=False).differences:
        if found.kind != "changed":
            yield f"{found.subject}: {'joined' if found.kind == 'added' else 'left the roster'}"
        else:
            yield f"{found.subject}: {'; '.join(found.details)}"


def _between_games(play: Play, key: str) -> None:
    play.begin(f"Between {play.sheet.words.game}s", "experience")
    play.update_campaign(unfinished=None)
    play.between_games(key)
    if play.journal:
        play.post(" ".join(line.text for line in play.journal)[:_LONGEST_NOTE], {})
