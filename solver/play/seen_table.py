"""Take in the table as a photo, a camera or a player's corrections show it."""

from dataclasses import replace

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import JOKER, Table
from rummyscan.solver.play import commands
from rummyscan.solver.play.closing import done
from rummyscan.solver.play.giving import ask_whose, judge_mistake_again
from rummyscan.solver.play.state import GameState
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.doubts import UnsureTile, doubts_in
from rummyscan.solver.referee.turn_faults import table_faults


def show_table(game: GameState, shown: commands.ShowTable, now: float) -> GameState:
    """This is how the table lies now. What was said of another table no longer holds."""
    table, pending, state = parse_table(shown.table), game.pending, game.round.state
    unsure = tuple(map(UnsureTile.of, doubts_in(table, shown.unsure, "after")))
    if shown.how == "mended" and pending.table is None and not state.over:
        if mended := _with_closed_turn_mended(game, table, unsure, now):
            return mended
        game = replace(game, accepted=(*game.accepted, *_jokers_replaced(state.table, table)))
    verdict = pending.verdict
    if (pending.table, pending.unsure) != (str(table), unsure):
        is_same = verdict and verdict.table == str(table) and verdict.kind != "unsure"
        is_the_cameras = verdict and (verdict.kind == "remark" or verdict.of_last_turn)
        game = game.with_pending(
            table=str(table),
            unsure=unsure,
            photographed=shown.how == "photo",
            verdict=verdict if is_same or is_the_cameras else None,
        )
    if not game.new_tiles:
        game = replace(game, checked_turns=len(state.turns))
    if state.over or game.pending.verdict or shown.how == "camera":
        return game
    if shown.how == "mended" and verdict and verdict.kind == "unsure":
        return done(game, now)  # the verdict was only waiting for this
    return ask_whose(game, now)


def _with_closed_turn_mended(
    game: GameState, table: Table, unsure: tuple[UnsureTile, ...], now: float
) -> GameState | None:
    """The state once a misreading in the last turn is put right, if that is all that this is."""
    state = game.round.state
    if (last := state.turn_just_closed) and last.kind == "mistake":
        is_reread = table.tiles.total() == last.table.tiles.total()
        return judge_mistake_again(game, table, unsure, now) if is_reread else None
    if table == state.table:
        return replace(game, accepted=unsure) if table else None
    is_reread = _has_same_shape(state.table, table) and state.table.tiles != table.tiles
    if not is_reread or table_faults(table, state.rules) or _jokers_replaced(state.table, table):
        return None
    return replace(game.with_event(ev.Corrected(table=str(table), at=now)), accepted=unsure)


def _has_same_shape(one: Table, other: Table) -> bool:
    return list(map(len, one)) == list(map(len, other))


def _jokers_replaced(legal: Table, table: Table) -> list[UnsureTile]:
    """Jokers with another tile in their place. Only Done shows if they were misread or swapped."""
    rows = enumerate(zip(legal, table, strict=True) if _has_same_shape(legal, table) else ())
    return [
        UnsureTile(i, k, (str(new),))
        for i, pair in rows
        for k, (old, new) in enumerate(zip(*pair, strict=True))
        if old == JOKER != new
    ]
