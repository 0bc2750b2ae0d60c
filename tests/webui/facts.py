"""The facts that one device's screens are drawn from, as plain values to assert on."""

from rummyscan.solver.game.tiles import names, written
from rummyscan.solver.play import racks
from rummyscan.webui.screens.round import RoundView
from rummyscan.webui.screens.tally import TallyView
from rummyscan.webui.views.round import public


def facts_of(visit):
    game, shown = visit.state, RoundView(visit)
    state, notice, seat = shown.state, shown.notice, visit.sender.seat
    rack = racks.own_rack(game, seat, visit.sender.device)
    return public(game) | {
        "round_id": game.round_id,
        "game": game.game and {"id": game.game.id, "totals": game.game.totals},
        "mode": game.mode,
        "exact": state.exact,
        "counts": [player.tiles for player in shown.players],
        "over": state.over,
        "maybe_out": state.maybe_out,
        "watched": game.watched,
        "seen_table": str(game.seen_table),
        "seen": game.pending.table is not None,
        "discard": game.discard,
        "clock": {"left": shown.seconds_left, "running": state.deadline is not None},
        "notice": notice and vars(notice) | {"headline": str(notice.headline)},
        "mine": {"seat": seat, "rack": rack and names(rack)},
        "tally": _tally(TallyView.of_the_round(shown)) if game.game and state.over else None,
        "camera": visit.camera and visit.camera._asdict(),
        "warning": visit.home.warning and str(visit.home.warning),
    }


def _tally(view):
    return {
        "winner": str(view.headline),
        "saved": view.is_saved,
        "problem": view.problem and str(view.problem),
        "counts_melds": view.tally.counts_melds,
        "scores": view.score and [view.score.scores[name] for name in view.tally.players],
        "racks": [line.rack and _rack(line) for line in sorted(view.lines)],
    }


def _rack(line):
    rack, query = line.rack, line.rack.query(line.name)
    tiles = None if rack.tiles is None else written(rack.tiles)
    return vars(rack) | {"tiles": tiles, "is_in": rack.is_in, "query": query and str(query)}
