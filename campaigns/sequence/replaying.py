"""The steps in order."""

from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.sequence.experience import experience_step, share_out_spare_xp
from campaigns.sequence.exploration import exploration_step
from campaigns.sequence.play import Answered, JournalLine, Play, UnansweredError
from campaigns.sequence.promotions import promotion_step
from campaigns.sequence.questions import Question
from campaigns.sequence.reinforcements import reinforcements_step
from campaigns.sequence.result import done_deeds, end_game
from campaigns.sequence.rewards import apply_reward
from campaigns.sequence.skills import make_advancement_rolls
from campaigns.sequence.trauma import trauma_step
from warbands.comparison import compare
from warbands.document import Events, PlayedGame, Result, Unfinished
from warbands.quartermaster.duties import errands_of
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


def replay(sheet: Sheet, unfinished: Unfinished) -> Progress:
    play, question = Play(sheet, unfinished, unfinished.result.day if unfinished.result else None), None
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
    trauma_step(play, result, events)
    play.keep_on(before)
    promotion_step(play, len(deeds))
    experience_step(play, deeds)
    make_advancement_rolls(play, apply_reward)
    if not (reinforced := reinforcements_step(play)):
        exploration_step(play, won=result.outcome == "won")
    game = PlayedGame(
        number=play.campaign.game - 1,
        day=result.day,
        scenario=result.scenario,
        opponents=tuple(opponent.name for opponent in result.opponents),
        outcome=result.outcome,
        points=result.points,
        deeds=tuple(deed.name + doers.get(done.model or 0, "") for deed, done in deeds),
        changes=tuple(_changes(before, play.sheet)),
        journal=tuple(line.text for line in play.journal),
        reinforced=reinforced,
        status=result.status,
        reference=result.reference,
        battle=result.battle,
    )
    step = "reinforcements" if reinforced else "quartermaster"
    play.update_campaign(games=(*play.campaign.games, game), open_step=step)


def _changes(before: Sheet, after: Sheet) -> Iterator[str]:
    for found in compare(before, after, with_progress=False).differences:
        if found.kind != "changed":
            yield f"{found.subject}: {'joined' if found.kind == 'added' else 'left the roster'}"
        else:
            yield f"{found.subject}: {'; '.join(found.details)}"


def _between_games(play: Play, key: str) -> None:
    play.begin("Between games", "experience")
    play.update_campaign(unfinished=None)
    if source := errands_of(play.sheet).get(key):
        before = play.document
        for index, reward in enumerate(source.effect.rewards):
            apply_reward(play, f"{key} {index}", reward, source.effect.rule)
        if play.document != before:  # an item that gave nothing is not used up
            play.discard([source.copy or 0])
    else:
        share_out_spare_xp(play)
        make_advancement_rolls(play, apply_reward)
    if play.journal:
        play.post(" ".join(line.text for line in play.journal)[:_LONGEST_NOTE], {})
