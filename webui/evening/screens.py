"""What a device is sent of the round. A rack leaves the server only through `_mine`."""

import time
from collections.abc import Callable
from typing import Any

import msgspec

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Row, names
from rummyscan.webui.evening import notices, racks
from rummyscan.webui.evening.holder import GameHost
from rummyscan.webui.phones import Device, phones
from rummyscan.webui.storage.games import Game
from rummyscan.webui.storage.scene import RackAccess

ANIMALS = "🦊🐼🐸🦁🐰🐙🦉🐢"
_TURNS_SHOWN = 4

Part = Callable[[GameHost, Device], Any]
_PARTS: dict[str, Part] = {}


def part(name: str) -> Callable[[Part], Part]:
    """Send every screen what this function gives, under this name. It runs with the lock."""
    return lambda give: _PARTS.setdefault(name, give)


def public(host: GameHost) -> dict[str, Any]:
    now = host.round.state
    return {
        "revision": host.deal.revision,
        "players": notices.player_names(host.deal),
        "current": now.current,
        "opened": [seat.opened for seat in now.seats],
        "table": str(now.table),
        "tiles": [seat.tiles for seat in now.seats],
        "pool": now.pool,
        "out": now.out,
        "turns": len(now.turns),
    }


def rule_facts(rules: Rules) -> dict[str, Any]:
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


def animals_of(host: GameHost) -> list[str]:
    chosen, players = host.home.recall("animals") or {}, host.round.players
    free = (animal for animal in ANIMALS if animal not in map(chosen.get, players))
    return [chosen.get(name) or next(free) for name in players]


def screen(host: GameHost, device: Device) -> dict[str, Any]:
    with host.lock:
        deal, now, game = host.deal, host.round.state, host.game
        shown = public(host)
        fresh = deal.scene.table is None
        return {
            **shown,
            "version": host.version,
            "deal": deal.id,
            "rules": rule_facts(now.rules),
            "game": game and _game(game),
            "animals": animals_of(host) if game and now.rules.is_for_children else None,
            "on_phones": [racks.seat_of(host, phone) for phone in phones().joined] if game else [],
            "joined": phones().names if phones().on else [],
            "exact": now.exact,
            "sure": [now.is_sure_of(seat) for seat in range(len(now.seats))],
            "followed": now.followed,
            "over": now.over,
            "maybe_out": now.maybe_out,
            "can_undo": now.earlier is not None,
            "watched": host.is_watched,
            "lying": str(host.lying),
            "unjudged": bool(racks.new_tiles(host)) and deal.scene.said is None,
            "seen": deal.scene.table is not None,
            "unsure": msgspec.to_builtins(deal.scene.accepted if fresh else deal.scene.unsure),
            "discard": deal.scene.discard,
            "clock": _clock(host),
            "notice": notices.notice(deal),
            "history": [
                str(notices.told(turn, shown["players"][turn.seat], now.rules))
                for turn in now.turns[-_TURNS_SHOWN:]
            ],
            "mine": _mine(host, device),
            "can_hint": racks.rack_of(host, now.current, device) is not None,
            "warning": host.home.warning and str(host.home.warning),
            **{name: give(host, device) for name, give in _PARTS.items()},
        }


def _game(game: Game) -> dict[str, Any]:
    return {"id": game.id, "totals": game.totals, "winners": game.winners, "target": game.target}


def _clock(host: GameHost) -> dict[str, Any] | None:
    now = host.round.state
    if not now.rules.timer or now.over:
        return None
    if now.deadline is not None:
        return {"left": max(0, now.deadline - time.time()), "running": True}
    return {"left": now.rules.timer if now.paused is None else now.paused, "running": False}


def _mine(host: GameHost, device: Device) -> dict[str, Any] | None:
    if (number := racks.seat_of(host, device)) is None:
        return None
    now, rack = host.round.state, racks.rack_of(host, number, device)
    seat, kept = now.seats[number], racks.keeping(host, number, device)
    if rack is None or not kept:
        return {"seat": number, "rack": None}
    on_turn = number == now.current and not now.over
    return {
        "seat": number,
        "rack": names(rack),
        "unsure": _unsure(rack, kept),
        "expected": seat.expected if host.deal.game and now.is_sure_of(number) else None,
        "advised_on": str(racks.table_for(host, number, rack)),
        "to_add": seat.to_add,
        "to_give": seat.to_give,
        "must_draw": on_turn and now.opening_draw(number)[0] + seat.to_add > 0,
        "laid": names(racks.new_tiles(host)) if racks.may_be_theirs(host, number, rack) else [],
    }


def _unsure(rack: Row, kept: RackAccess) -> list[dict[str, Any]]:
    places: list[str | None] = [*names(rack)]
    found = []
    for tile, others in kept.unsure:
        if tile in places:
            found.append({"row": 0, "index": places.index(tile), "others": others})
            places[places.index(tile)] = None
    return found
