"""What the table's screen and the player's both show of the round."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rummyscan.solver.play.telling import count_of
from rummyscan.solver.text.words import Text, say
from rummyscan.webui import clock
from rummyscan.webui.screens import notices
from rummyscan.webui.visit import Visit

ANIMALS = "🦊🐼🐸🦁🐰🐙🦉🐢"


class Player(NamedTuple):
    """One seat, as everyone may see it."""

    seat: int
    name: str
    animal: str
    tiles: str
    opened: bool
    total: int


class Call(NamedTuple):
    """Something to say aloud, when its `id` is new. One that is `once` is never said again."""

    id: str
    words: Text | str
    tune: str = ""
    once: bool = False


def animals_for(names: list[str], chosen: dict[str, str]) -> list[str]:
    """Each name's animal: its own, unless an earlier name has taken it."""
    animals: list[str] = []
    wanted = [chosen.get(name) for name in names]
    for own in wanted:
        free = (animal for animal in ANIMALS if animal not in (*wanted, *animals))
        animals.append(own if own and own not in animals else next(free, ANIMALS[0]))
    return animals


@dataclass
class RoundView:
    """The players, the clock, the last verdict and the open question."""

    visit: Visit

    def __post_init__(self) -> None:
        self.game, self.state = self.visit.state, self.visit.state.round.state
        self.rules = self.state.rules
        self.notice = notices.notice(self.game)

    @cached_property
    def players(self) -> list[Player]:
        names, game = list(self.game.round.players), self.game.game
        animals = animals_for(names, self.visit.home.settings.get("animals", {}))
        totals = dict(zip(game.players, game.totals, strict=True)) if game else {}
        return [
            Player(
                seat,
                name,
                animals[seat] if self.rules.is_for_children else "",
                count_of(self.state, seat),
                self.state.seats[seat].opened,
                totals.get(name, 0),
            )
            for seat, name in enumerate(names)
        ]

    @property
    def current(self) -> Player:
        return self.players[self.state.current]

    @property
    def has_begun(self) -> bool:
        return bool(self.state.turns or self.game.seen_table)

    @property
    def question(self) -> Text | None:
        """What must be answered before anything else is worth a tap."""
        camera = self.visit.camera
        if self.state.over:
            return None
        if self.state.maybe_out is not None:
            return say("Is {name} out?", name=self.players[self.state.maybe_out].name)
        if self.notice and self.notice.asks_who:
            return self.notice.headline
        return say("Who played?") if camera and camera.is_live and camera.asks_who else None

    @property
    def seconds_left(self) -> float | None:
        if not self.rules.timer or self.state.over:
            return None
        if self.state.deadline is not None:
            return max(0, self.state.deadline - clock.now())
        return self.rules.timer if self.state.paused is None else self.state.paused

    @property
    def is_late(self) -> bool:
        return self.game.round.is_late(clock.now())

    @property
    def is_changed(self) -> bool:
        """Whether the table has been seen to differ from the last legal one."""
        return self.game.seen_table != self.state.table

    @property
    def pass_label(self) -> Text:
        """What it is called to end a turn with no play."""
        rules = self.rules
        if self.is_late or (rules.is_gin and self.state.out is not None):
            return say("Nothing laid")
        if rules.is_gin:
            return say("I discarded")
        return say("I drew") if self.state.pool and rules.turn_start == "play" else say("I pass")

    def calls(self, about: int | None = None) -> list[Call]:
        """What is said of the round, or only `about` one seat.

        Among grown-ups a good play gets only a chime, and a draw nothing.
        """
        notice, state, calls = self.notice, self.state, []
        if notice and about in (None, notice.seat) and not (self.question or state.over):
            is_routine = notice.kind in ("legal", "drew") and not self.rules.is_for_children
            words = " ".join(map(str, notice.lines)) if is_routine else notice.words
            tune = ("legal" if is_routine else "cheer") if notice.kind == "legal" else ""
            calls.append(Call(notice.id, words, tune, once=notice.closed))
        turn = f"{self.game.round_id} {len(state.turns)} {state.current}"
        if question := self.question:
            calls.append(Call(f"{turn} {question}", question))
        elif not state.over and about in (None, state.current):
            name = self.current.name
            words = say("{name}, your turn.", name=name)
            calls.append(Call(turn, words if state.turns else say("{name} starts.", name=name)))
            calls += [Call(f"{turn} late", say("Time is up."))] if self.is_late else []
        return calls
