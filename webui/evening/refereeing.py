"""Done, "I drew" and Undo, on the table as it was last seen. Call these with the lock."""

import time
from collections.abc import Collection

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee.doubts import misread_before
from rummyscan.solver.referee.events import Corrected
from rummyscan.solver.referee.round import Round, TooManyTilesError, is_untouched
from rummyscan.solver.referee.verdicts import Attempt, Verdict, judge
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.webui.evening.holder import GameHost
from rummyscan.webui.storage.scene import OpenVerdict, Unsure, doubts_in


def is_joining(host: GameHost) -> bool:
    """With no set-up, the first table shown may be from the middle of a round."""
    return host.scene.midway and not host.round.state.earlier


def done(host: GameHost, *, sure: bool = False) -> None:
    """Unless the players are `sure`, first ask about whatever could blame the wrong one."""
    round_, table = host.round, host.lying
    if is_joining(host) and table:
        return _check_table_alone(host)
    if not sure and round_.may_be_a_retry(table):
        return host.tell(OpenVerdict("retry", round_.state.turns[-1].seat, str(table)))
    accepted = doubts_in(round_.state.table, host.scene.accepted, "table")
    if (mended := misread_before(round_.state.table, accepted, table)) != round_.state.table:
        round_ = round_.push(Corrected(table=str(mended), at=time.time()))
    seen = host.camera.player if host.camera and host.is_watched else None
    seat = round_.check_seat(seen)
    lost = mended.tiles - table.tiles and not host.doubts
    if not sure and lost and host.scene.photographed and round_.rules.mistake_penalty:
        return host.tell(OpenVerdict("missing", seat, str(table)))
    try:
        close_turn(host, round_, table, seat)
    except TooManyTilesError:
        host.tell(OpenVerdict("crowded", seat, str(table)))


def retry(host: GameHost) -> None:
    """The last turn was judged on a bad picture, and this is what its player really laid."""
    if not host.round.may_be_a_retry(host.lying):
        raise InputError(say("The game has moved on; look again before you tap."))
    seat = host.round.state.turns[-1].seat
    close_turn(host, host.round.undo(time.time()), host.lying, seat)


def close_turn(host: GameHost, round_: Round, table: Table, seat: int | None = None) -> Verdict:
    doubts = host.doubts if table == host.lying else ()
    later, verdict = round_.done(table, time.time(), seat=seat, doubts=doubts)
    if later is not round_:
        host.commit(later)
        return verdict
    if round_ is not host.round:
        host.commit(round_, table=str(table), unsure=host.scene.unsure)
    _tell(host, verdict, round_.state.current if seat is None else seat, table)
    return verdict


def _tell(host: GameHost, verdict: Verdict, seat: int | None, table: Table) -> None:
    if verdict.questions:
        asking = tuple(map(Unsure.of, verdict.questions))
        host.tell(OpenVerdict("unsure", seat, str(table), asking=asking))
    elif verdict.legal:
        host.tell(OpenVerdict("sound", seat, str(table)))
    else:
        host.tell(OpenVerdict("untouched" if is_untouched(verdict) else "faults", seat, str(table)))


def _check_table_alone(host: GameHost) -> None:
    table, rules = host.lying, host.round.rules
    doubts = doubts_in(table, host.scene.unsure, "table")
    verdict = judge(Attempt(table, None, None, rules), doubts, mend=False)
    if verdict.legal:
        host.commit(host.round.joined_at(table, time.time()))
    _tell(host, verdict, None, table)


def first_play(host: GameHost) -> None:
    """The table that the round was joined at was in fact its first play."""
    table, earlier = host.round.state.table, host.round.undo(time.time())
    earlier.done(table, time.time())  # a refusal must come before anything is kept
    host.commit(earlier, table=str(table), unsure=host.scene.accepted, midway=False)
    close_turn(host, host.round, table)


def drew(host: GameHost, round_: Round | None = None) -> None:
    round_ = round_ or host.round
    if host.is_watched and host.lying.tiles != round_.state.table.tiles and not host.doubts:
        raise InputError(say("The table has changed; press Done, or put it back before you draw."))
    host.commit(round_.draw(time.time(), took_discard=host.scene.took_discard))


def undo(host: GameHost, *, tiles_stay: bool) -> None:
    """`tiles_stay` when only the call was wrong, and the tiles still lie where they were laid."""
    turns, earlier = host.round.state.turns, host.round.undo(time.time())
    if tiles_stay and not host.is_watched and len(earlier.state.turns) < len(turns):
        unsure = host.scene.accepted if turns[-1].laid else ()
        host.commit(earlier, table=str(turns[-1].table), unsure=unsure)
    else:
        host.commit(earlier)


def they_were(host: GameHost, seat: int, spots: Collection[tuple[int, int]]) -> None:
    """The tiles at these spots of the table last judged were another player's."""
    round_, said, now = host.round, host.scene.said, time.time()
    if said:
        table = parse_table(said.table)
    elif round_.state.turns:
        table, round_ = round_.state.turns[-1].table, round_.undo(now)
    else:
        raise InputError(say("Nothing has happened yet, so there is nothing to undo."))
    rows = ([t for k, t in enumerate(row) if (i, k) not in spots] for i, row in enumerate(table))
    first = Table(filter(None, rows))
    if seat != round_.state.current and first.tiles - round_.state.table.tiles:
        if round_.attempt(first).faults():
            name = round_.players[round_.state.current]
            raise InputError(
                say("The other tiles are not a legal play for {name}; choose again.", name=name)
            )
        round_ = round_.done(first, now)[0]
    close_turn(host, round_, table, seat)
