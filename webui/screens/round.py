"""The round as one device is sent it. A kept rack leaves the server only through `_mine`."""

from typing import Any

import msgspec

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Row, names
from rummyscan.solver.play import positions, racks
from rummyscan.solver.play.game import Game
from rummyscan.solver.play.state import GameState, RackAccess, Sender
from rummyscan.solver.play.telling import count_of, told
from rummyscan.solver.referee.round_state import RoundState
from rummyscan.solver.text.words import say
from rummyscan.webui import clock
from rummyscan.webui.host import GameHost
from rummyscan.webui.phones import Device, phones
from rummyscan.webui.screens import notices, tallies
from rummyscan.webui.seats import sender_of

ANIMALS = "🦊🐼🐸🦁🐰🐙🦉🐢"
_TURNS_SHOWN = 4


def player_names(game: GameState) -> list[str]:
    """The players' names. With no game they are numbers, in the reader's language."""
    numbered = (str(say("Player {number}", number=i + 1)) for i in range(len(game.round.players)))
    return list(game.round.players if game.game else numbered)


def public(game: GameState) -> dict[str, Any]:
    """What `/api/round` answers."""
    state = game.round.state
    return {
        "revision": game.revision,
        "players": player_names(game),
        "current": state.current,
        "opened": [seat.opened for seat in state.seats],
        "table": str(state.table),
        "tiles": [seat.tiles for seat in state.seats],
        "pool": state.pool,
        "out": state.out,
        "turns": len(state.turns),
    }


def rule_facts(rules: Rules) -> dict[str, Any]:
    """What the page's scripts need to know of the rules."""
    return {
        "name": rules.name,
        "title": f"{rules.title}{' *' if rules.house_rules else ''}",
        "colours": rules.colours,
        "highest": rules.highest,
        "jokers": rules.jokers,
        "gin": rules.is_gin,
        "timer": rules.timer,
        "children": rules.is_for_children,
        "fewest": rules.min_players,
        "most": rules.max_players,
        "draws_first": rules.turn_start != "play",
    }


def _animals(host: GameHost) -> list[str]:
    chosen, players = host.home.settings.get("animals", {}), host.state.round.players
    free = (animal for animal in ANIMALS if animal not in map(chosen.get, players))
    return [chosen.get(name) or next(free) for name in players]


def screen(host: GameHost, device: Device) -> dict[str, Any]:
    """Everything that this device's page draws."""
    with host.lock:
        host.give_back_lost_time()
        game, sender = host.state, sender_of(host, device)
        state, pending, shown = game.round.state, game.pending, public(game)
        return {
            **shown,
            "version": host.version,
            "round_id": game.round_id,
            "rules": rule_facts(state.rules),
            "game": game.game and _scores(game.game),
            "mode": game.mode,
            "follows_turns": game.follows_turns,
            "animals": _animals(host) if game.game and state.rules.is_for_children else None,
            "on_phones": [sender_of(host, phone).seat for phone in phones().joined],
            "joined": phones().names if phones().on else [],
            "exact": state.exact,
            "counts": [count_of(state, seat) for seat in range(len(state.seats))],
            "over": state.over,
            "maybe_out": state.maybe_out,
            "can_undo": state.can_undo,
            "watched": game.watched,
            "seen_table": str(game.seen_table),
            "unjudged": bool(game.new_tiles) and pending.verdict is None,
            "seen": pending.table is not None,
            "unsure": msgspec.to_builtins(
                game.accepted if pending.table is None else pending.unsure
            ),
            "discard": game.discard,
            "clock": _clock(state),
            "notice": notices.notice(game),
            "history": [
                str(told(turn, shown["players"][turn.seat], state.rules))
                for turn in state.turns[-_TURNS_SHOWN:]
            ],
            "mine": _mine(game, sender),
            "can_hint": racks.own_rack(game, state.current, sender.device) is not None,
            "tally": tallies.of_the_round(game, sender),
            "camera": host.camera and host.camera.for_screens(),
            "warning": host.home.warning and str(host.home.warning),
        }


def _scores(game: Game) -> dict[str, Any]:
    return {"id": game.id, "totals": game.totals, "winners": game.winners, "target": game.target}


def _clock(state: RoundState) -> dict[str, Any] | None:
    if not state.rules.timer or state.over:
        return None
    if state.deadline is not None:
        return {"left": max(0, state.deadline - clock.now()), "running": True}
    return {"left": state.rules.timer if state.paused is None else state.paused, "running": False}


def _mine(game: GameState, sender: Sender) -> dict[str, Any] | None:
    """The device's seat, and its rack if it gave one."""
    if (number := sender.seat) is None:
        return None
    state, rack = game.round.state, racks.own_rack(game, number, sender.device)
    seat, access = state.seats[number], racks.access_of(game, number, sender.device)
    if rack is None or not access:
        return {"seat": number, "rack": None}
    on_turn = number == state.current and not state.over
    return {
        "seat": number,
        "rack": names(rack),
        "unsure": _unsure(rack, access),
        "expected": seat.expected if state.is_sure_of(number) else None,
        "advised_on": str(positions.table_to_advise_on(game, number)),
        "to_add": seat.to_add,
        "to_give": seat.to_give,
        "must_draw": on_turn and state.opening_draw(number)[0] + seat.to_add > 0,
    }


def _unsure(rack: Row, access: RackAccess) -> list[dict[str, Any]]:
    """The rack's unsure tiles, at the places where they lie now."""
    places: list[str | None] = [*names(rack)]
    found = []
    for each in access.unsure:
        if each.tile and each.tile in places:
            found.append({"row": 0, "index": places.index(each.tile), "others": each.others})
            places[places.index(each.tile)] = None
    return found
