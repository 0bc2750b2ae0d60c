"""Take what the hands-free referee has called into the game state."""

from dataclasses import replace

from msgspec import structs

from rummyscan.solver.play import commands
from rummyscan.solver.play.state import GameState, OpenVerdict
from rummyscan.solver.play.whose_tiles import could_have_laid
from rummyscan.solver.referee.round_state import RoundState


def follow_camera(game: GameState, called: commands.FollowCamera, now: float) -> GameState:
    """Keep the referee's round and notes, and show or withdraw its remark."""
    has_moved_on = called.round.revision != game.round.revision
    game = replace(game.with_round(called.round), referee_notes=called.notes)
    state, remark, verdict = game.round.state, called.remark, game.pending.verdict
    if has_moved_on and _rack_disagrees(state):
        return game.with_verdict("whose", state.turns[-1].seat, now, of_last_turn=True)
    if not remark or remark.seat is None:
        is_withdrawn = verdict is not None and verdict.kind == "remark"
        return game.with_pending(verdict=None) if is_withdrawn else game
    if not verdict or called.is_new_remark:
        verdict = OpenVerdict("remark", remark.seat, str(remark.table), round(now * 1000))
    elif verdict.kind == "remark":
        verdict = structs.replace(verdict, table=str(remark.table))
    return game.with_pending(verdict=verdict)


def _rack_disagrees(state: RoundState) -> bool:
    """Whether the play just called has tiles that were not on its player's rack."""
    last, earlier = state.turn_just_closed, state.earlier
    if not last or not earlier or state.over:
        return False
    return not could_have_laid(earlier.trusting(frozenset()), last.seat, last.laid)
