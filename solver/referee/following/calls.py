"""What the referee calls out as it follows a round."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from rummyscan.solver.game import explain
from rummyscan.solver.game.tiles import Row, Table, names
from rummyscan.solver.referee.faults import Fault
from rummyscan.solver.text.words import Text, say, together


@dataclass(frozen=True)
class Call:
    """A question about a seat asks whether it is out; one about none asks who played."""

    event: Literal["play", "draw", "remark", "mistake", "question", "out", "undo"]
    at: float
    seat: int | None
    laid: Row = ()
    table: Table = field(default_factory=Table)
    faults: tuple[Fault, ...] = ()
    penalty: int = 0

    def text(self, players: Sequence[str]) -> Text:
        reasons = [fault.text for fault in self.faults]
        if self.seat is None:
            return say("Who played?") if self.event == "question" else together(*reasons)
        name = players[self.seat]
        match self.event:
            case "play" if self.laid:
                return say("{name} laid {tiles}.", name=name, tiles=self.laid)
            case "play":
                return say("{name} rearranged the table.", name=name)
            case "draw" if self.penalty:
                late = say("{name} ran out of time.", name=name)
                return together(late, explain.penalty(self.penalty))
            case "draw":
                return say("{name} drew.", name=name)
            case "remark":
                return together(say("Look again, {name}.", name=name), *reasons)
            case "mistake":
                back = say("{name}, that play must go back.", name=name)
                cost = [explain.penalty(self.penalty)] if self.penalty else []
                return together(back, *reasons, *cost)
            case "question":
                return say("Is {name} out?", name=name)
            case "out":
                return say("{name} is out, and wins the round!", name=name)
            case "undo":
                return say("{name}'s last turn is taken back.", name=name)

    def to_json(self, players: Sequence[str]) -> dict[str, Any]:
        answer: dict[str, Any] = {
            "event": self.event,
            "at": round(self.at, 2),
            "player": None if self.seat is None else players[self.seat],
            "message": str(self.text(players)),
        }
        if self.event == "play":
            answer |= {"laid": names(self.laid), "table": str(self.table)}
        if self.event in ("remark", "mistake"):
            answer |= {"faults": [f.to_json() for f in self.faults], "table": str(self.table)}
        if self.event in ("draw", "mistake"):
            answer["penalty"] = self.penalty
        return answer
