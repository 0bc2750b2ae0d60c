"""What a device is sent of the round. A rack leaves the server only through `_mine`."""

import time
from collections.abc import Callable
from typing import Any

import msgspec

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Row, names
from rummyscan.webui.evening import notices, racks
from rummyscan.webui.evening.holder import Evening
from rummyscan.webui.phones import Device, phones
from rummyscan.webui.storage.games import Game
from rummyscan.webui.storage.scene import Keeping

ANIMALS = "🦊🐼🐸🦁🐰🐙🦉🐢"
_TURNS_SHOWN = 4

Part = Callable[[Evening, Device], Any]
_PARTS: dict[str, Part] = {}


def part(name: str) -> Callable[[Part], Part]:
    """Send every screen what this function gives, under this name. It runs with the lock."""
    return lambda give: _PARTS.setdefault(name, give)


def public(night: Evening) -> dict[str, Any]:
    now = night.round.now
    return {
        "revision": night.deal.revision,
        "players": notices.player_names(night.deal),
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


def animals_of(night: Evening) -> list[str]:
    chosen, players = night.home.recall("animals") or {}, night.round.players
    free = (animal for animal in ANIMALS if animal not in map(chosen.get, players))
    return [chosen.get(name) or next(free) for name in players]


def screen(night: Evening, device: Device) -> dict[str, Any]:
    with night.lock:
        deal, now, game = night.deal, night.round.now, night.game
        shown = public(night)
        fresh = deal.scene.table is None
        return {
            **shown,
            "version": night.version,
            "deal": deal.id,
            "rules": rule_facts(now.rules),
            "game": game and _game(game),
            "animals": animals_of(night) if game and now.rules.is_for_children else None,
            "on_phones": [racks.seat_of(night, phone) for phone in phones().joined] if game else [],
            "joined": phones().names if phones().on else [],
            "exact": now.exact,
            "sure": [now.is_sure_of(seat) for seat in range(len(now.seats))],
            "followed": now.followed,
            "over": now.over,
            "maybe_out": now.maybe_out,
            "can_undo": now.earlier is not None,
            "watched": night.is_watched,
            "lying": str(night.lying),
            "unjudged": bool(racks.new_tiles(night)) and deal.scene.said is None,
            "seen": deal.scene.table is not None,
            "unsure": msgspec.to_builtins(deal.scene.accepted if fresh else deal.scene.unsure),
            "discard": deal.scene.discard,
            "clock": _clock(night),
            "notice": notices.notice(deal),
            "history": [
                str(notices.told(turn, shown["players"][turn.seat], now.rules))
                for turn in now.turns[-_TURNS_SHOWN:]
            ],
            "mine": _mine(night, device),
            "can_hint": racks.rack_of(night, now.current, device) is not None,
            "warning": night.home.warning and str(night.home.warning),
            **{name: give(night, device) for name, give in _PARTS.items()},
        }


def _game(game: Game) -> dict[str, Any]:
    return {"id": game.id, "totals": game.totals, "winners": game.winners, "target": game.target}


def _clock(night: Evening) -> dict[str, Any] | None:
    now = night.round.now
    if not now.rules.timer or now.over:
        return None
    if now.deadline is not None:
        return {"left": max(0, now.deadline - time.time()), "running": True}
    return {"left": now.rules.timer if now.paused is None else now.paused, "running": False}


def _mine(night: Evening, device: Device) -> dict[str, Any] | None:
    if (number := racks.seat_of(night, device)) is None:
        return None
    now, rack = night.round.now, racks.rack_of(night, number, device)
    seat, kept = now.seats[number], racks.keeping(night, number, device)
    if rack is None or not kept:
        return {"seat": number, "rack": None}
    on_turn = number == now.current and not now.over
    return {
        "seat": number,
        "rack": names(rack),
        "unsure": _unsure(rack, kept),
        "expected": seat.expected if night.deal.game and now.is_sure_of(number) else None,
        "advised_on": str(racks.table_for(night, number, rack)),
        "to_add": seat.to_add,
        "to_give": seat.to_give,
        "must_draw": on_turn and now.opening_draw(number)[0] + seat.to_add > 0,
        "laid": names(racks.new_tiles(night)) if racks.may_be_theirs(night, number, rack) else [],
    }


def _unsure(rack: Row, kept: Keeping) -> list[dict[str, Any]]:
    places: list[str | None] = [*names(rack)]
    found = []
    for tile, others in kept.unsure:
        if tile in places:
            found.append({"row": 0, "index": places.index(tile), "others": others})
            places[places.index(tile)] = None
    return found
