"""Apply a command to a game state. This is the only way from one state to the next."""

from dataclasses import asdict, replace

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import check_players
from rummyscan.solver.play import closing, commands, dealing, racks, scores
from rummyscan.solver.play.camera_calls import follow_camera
from rummyscan.solver.play.refusals import moved_on
from rummyscan.solver.play.repairs import repair
from rummyscan.solver.play.seen_table import show_table
from rummyscan.solver.play.state import GameState, Sender
from rummyscan.solver.referee import events as ev
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say

NOBODY = Sender()
_ABOUT_TURNS = (
    commands.Done | commands.Draw | commands.LayPlay | commands.SendTable | commands.Repair
)


def apply(
    state: GameState, command: commands.Command, now: float, sender: Sender = NOBODY
) -> GameState:
    """The state that follows, with its scores up to date. A refusal is an `InputError`."""
    if isinstance(command, commands.InTurn) and command.revision != state.revision:
        raise moved_on()
    if isinstance(command, commands.InRound) and command.round_id != state.round_id:
        raise moved_on()
    names_the_starter = isinstance(command, commands.SetTurn) and command.others_drew is False
    if state.mode == "scores" and isinstance(command, _ABOUT_TURNS) and not names_the_starter:
        raise InputError(say("This game keeps only scores; to follow turns, start another."))
    return scores.scored(_carried_out(state, command, now, sender))


def _carried_out(
    state: GameState, command: commands.Command, now: float, sender: Sender
) -> GameState:
    match command:
        case commands.ShowTable():
            return show_table(state, command, now)
        case commands.Done():
            tap = sender.own_seat if command.own else None
            return closing.done(state, now, tap, sure=command.nothing_hidden)
        case commands.Draw():
            return closing.draw(state, command, sender, now)
        case commands.LayPlay():
            return closing.lay_play(state, command, sender, now)
        case commands.SendTable():
            return closing.send_table(state, parse_table(command.table), now)
        case commands.TimeIsUp():
            return closing.time_is_up(state, now)
        case commands.Undo():
            return closing.undo(state, now, tiles_stay=command.tiles_stay)
        case commands.FollowCamera():
            return follow_camera(state, command, now)
        case commands.ShowRack():
            return racks.show_rack(state, command, sender, now)
        case commands.NameTile():
            return racks.name_tile(state, command, sender, now)
        case commands.WorkClock():
            return state.with_event(ev.Clock(command.action, at=now))
        case commands.PassClock():
            is_new = state.mode == "scores" and command.passes == state.round.state.clock_passes
            return state.with_event(ev.Clock("pass", at=now)) if is_new else state
        case commands.ChangePlayers():
            return dealing.change_players(state, command)
        case commands.SetHandsFree():
            return _with_hands_free(state, command.on)
        case commands.ChangeRules():
            return _under(state, command.rules, now)
        case commands.SetReferee():
            return _as_a_program_says(state, command, now)
        case commands.EndRound():
            return scores.end_round(state, command.out, now)
        case commands.CountRack():
            return scores.count_rack(state, command, now)
        case commands.Declare():
            return scores.declare(state, command, now)
        case commands.NextRound():
            return dealing.next_round(state, now)
        case commands.AddScore() | commands.EditScore():
            if not state.game:
                raise moved_on()
            if isinstance(command, commands.AddScore):
                return scores.add_score(state, state.game, command)
            return scores.edit_score(state, state.game, command)
        case _:
            return repair(state, command, now)


def _with_hands_free(state: GameState, on: bool) -> GameState:
    if not state.follows_turns or state.round.rules.is_gin:
        raise moved_on()
    return replace(state, mode="hands-free" if on else "taps", referee_notes=None)


def _under(state: GameState, rules: Rules, now: float) -> GameState:
    """With new house rules, unless the table or the players do not fit them."""
    if rules.colours == state.round.rules.colours:  # new inks are there to mend the table
        rules.check_box(state.round.state.table.tiles.elements())
    if state.game:
        check_players(state.game.playing, rules)
        state = replace(state, game=replace(state.game, rules=rules))
    if rules == state.round.rules:
        return state
    return state.with_event(ev.RulesChanged(asdict(rules), at=now))


def _as_a_program_says(state: GameState, said: commands.SetReferee, now: float) -> GameState:
    seats = len(state.round.players)
    opened = (*said.opened, *[False] * seats)[:seats]
    table = None if said.table is None else str(said.table)
    event = ev.Corrected(table, said.current % seats, opened, at=now)
    return replace(state.with_event(event, keep_table=True), accepted=said.unsure)
