"""A tally, as a screen shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from rummyscan.solver.game.scoring import Score
from rummyscan.solver.game.tiles import written
from rummyscan.solver.referee.tally import Leftover, Tally
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, say_count
from rummyscan.webui.evening import notices, racks, scorekeeper, screens
from rummyscan.webui.evening.holder import GameHost
from rummyscan.webui.phones import Device

# Each tile in doubt, and what else it may be. "?" is a tile that could not be read at all.
Doubts = tuple[tuple[str, tuple[str | None, ...]], ...]


def shown(tally: Tally, doubts: Mapping[int, Doubts]) -> dict[str, Any]:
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


def _rack(tally: Tally, seat: int, doubts: Doubts) -> dict[str, Any] | None:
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
        "unsure": () if rack.tiles is None else doubts,
        "expected": rack.expected,
        "is_in": rack.is_in,
        "query": query and str(query),
        "summary": summary and str(summary),
    }


@screens.part("tally")
def of_the_round(host: GameHost, device: Device) -> dict[str, Any] | None:
    if not host.round.state.over:  # in gin, the others are still laying what they can
        return None
    game = host.game
    if not (tally := scorekeeper.current_tally(host, game)):
        return None
    tally = replace(tally, players=notices.player_names(host.deal))
    doubts = {seat: kept.unsure for seat, kept in host.scene.racks.items()}
    answer = shown(_with_own_rack(host, device, tally, doubts), doubts)
    saved = game and game.round_of(host.deal.id)
    if game and answer["scores"] and answer["scores"] != (saved and saved.scores):
        unsaved = say("This score is not saved yet; Next round will try again.")
        answer["problem"] = str(unsaved if saved else game.why_full or unsaved)
    champions = game.winners if game and saved else []
    if champions:
        won = say_count(
            "{names} wins the game!", "{names} win the game!", len(champions), names=champions
        )
        answer |= {"winner": str(won), "winners": [tally.players.index(name) for name in champions]}
    return answer | {"saved": bool(saved), "game_over": bool(champions)}


def _with_own_rack(
    host: GameHost, device: Device, tally: Tally, doubts: Mapping[int, Doubts]
) -> Tally:
    """A kept rack that is not whole is a start for its own player, and is shown to nobody else."""
    seat = racks.seat_of(host, device)
    own = racks.rack_of(host, seat, device)
    if seat is None or not own or seat not in tally.missing or tally.racks[seat].tiles is not None:
        return tally
    # Even with the right count, it may lack a tile that was swapped.
    expected = tally.racks[seat].expected
    start = Leftover(
        own, None, None if expected == len(own) else expected, False, bool(doubts[seat])
    )
    return replace(tally, racks=[start if i == seat else r for i, r in enumerate(tally.racks)])
