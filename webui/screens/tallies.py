"""A tally, as a screen shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from rummyscan.solver.game.scoring import Score
from rummyscan.solver.game.tiles import written
from rummyscan.solver.play import racks, scores
from rummyscan.solver.play.state import GameState, Sender
from rummyscan.solver.referee.doubts import UnsureTile
from rummyscan.solver.referee.tally import Leftover, Tally
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, say_count

# For each seat, the tiles in doubt. The tile "?" is one that could not be read at all.
Doubts = Mapping[int, Sequence[UnsureTile]]


def shown(tally: Tally, doubts: Doubts) -> dict[str, Any]:
    score, problem = None, None
    try:
        score = tally.score()
    except InputError as error:
        problem = str(error.text)
    winners = _winners(tally, score)
    names = [tally.players[seat] for seat in winners]
    winner = say_count("{names} wins the round!", "{names} win the round!", len(names), names=names)
    return {
        "players": tally.players,
        "gin": tally.rules.is_gin,
        "out": tally.out,
        "winners": winners,
        "winner": str(winner) if winners else None,
        "ending": str(_ending(tally)),
        "racks": [_rack(tally, seat, doubts.get(seat, ())) for seat in range(len(tally.players))],
        "melded": tally.melded,
        "one_go": tally.one_go,
        "laid": tally.laid,
        "counts_melds": tally.counts_melds,
        "counts_laid": tally.counts_laid,
        "waiting": tally.waiting_for and str(tally.waiting_for),
        "problem": problem,
        "entry": score and msgspec.to_builtins(tally.entry),
        "scores": score and [score.scores[name] for name in tally.players],
        "working": score.working if score else (),
        "notes": score.notes if score else (),
    }


def _winners(tally: Tally, score: Score | None) -> Sequence[int]:
    if score:
        return [tally.players.index(name) for name in score.winners]
    return [] if tally.out is None or tally.rules.is_gin else [tally.out]


def _ending(tally: Tally) -> Text:
    if tally.out is None:
        return say("The pool ran out.") if tally.rules.is_gin else say("Nobody went out.")
    name = tally.players[tally.out]
    return (
        say("{name} went down.", name=name)
        if tally.rules.is_gin
        else say("{name} went out.", name=name)
    )


def _rack(tally: Tally, seat: int, doubts: Sequence[UnsureTile]) -> dict[str, Any] | None:
    if seat not in tally.counted:
        return None
    rack = tally.racks[seat]
    query, summary = rack.query(tally.players[seat]), None
    if rack.tiles is not None:
        summary = say_count(
            "{count} tile, worth {value}",
            "{count} tiles, worth {value}",
            len(rack.tiles),
            value=tally.rules.value(rack.tiles),
        )
    elif rack.total is not None:
        summary = say("Worth {value}", value=rack.total)
    elif rack.expected is not None:
        summary = say_count("{count} tile", "{count} tiles", rack.expected)
    return {
        "tiles": None if rack.tiles is None else written(rack.tiles),
        "total": rack.total,
        "agreed": rack.agreed,
        "unsure": () if rack.tiles is None else msgspec.to_builtins(doubts),
        "expected": rack.expected,
        "is_in": rack.is_in,
        "query": query and str(query),
        "summary": summary and str(summary),
    }


def of_the_round(state: GameState, sender: Sender) -> dict[str, Any] | None:
    """The tally of a game's round, once it is over and, in gin, everyone has laid what they can."""
    game, tally = state.game, scores.current_tally(state)
    if not (game and tally and state.round.state.over):
        return None
    doubts = {seat: access.unsure for seat, access in state.rack_access.items()}
    answer = shown(_with_own_rack(state, sender, tally, doubts), doubts)
    saved = game.line_of_round(state.round_id)
    if answer["scores"] and not saved and game.why_full:
        answer["problem"] = str(game.why_full)
    if champions := game.winners if saved else []:
        won = say_count(
            "{names} wins the game!", "{names} win the game!", len(champions), names=champions
        )
        answer |= {"winner": str(won), "winners": [tally.players.index(name) for name in champions]}
    return answer | {"saved": bool(saved), "game_over": bool(champions)}


def _with_own_rack(state: GameState, sender: Sender, tally: Tally, doubts: Doubts) -> Tally:
    """Start a player's line from their kept rack, if it is not whole. Nobody else is shown it."""
    seat, own = sender.seat, racks.own_rack(state, sender.seat, sender.device)
    if seat is None or not own or seat not in tally.missing or tally.racks[seat].tiles is not None:
        return tally
    # Even with the right count, it may lack a tile that was swapped.
    expected = tally.racks[seat].expected
    start = Leftover(
        own, None, None if expected == len(own) else expected, False, bool(doubts[seat])
    )
    return replace(tally, racks=[start if i == seat else r for i, r in enumerate(tally.racks)])
