"""The rules in force, in plain words."""

from rummyscan.solver.game.rules import SETTINGS, Rules
from rummyscan.solver.game.tiles import JOKER, Row, Tile
from rummyscan.solver.text.words import Text, say, say_count, together

SUMMARIES = {
    "classic": say("106 tiles. Swap for jokers; a joker left counts 25."),
    "rummikub": say("106 tiles. Jokers move freely; one left counts 30."),
    "rummikub-xp": say("160 tiles, for up to six players."),
    "kids": say("82 tiles. Any set opens, and the first out wins."),
    "kids-mini": say("42 tiles, one of each. For the very first games."),
    "gin": say("No jokers. Lay 8 to 11 tiles in one go."),
}

_RUN = say("A run is three or more numbers in a row, in one colour.")
_GROUP = say("A group is one number in three or four different colours.")
SETS = together(_RUN, _GROUP)


def examples(rules: Rules) -> list[tuple[Text, Row, bool]]:
    """What makes a set, by rows of this box's tiles, each of which is one or is not."""
    first, second, third, _ = rules.inks
    one, two, three = (Tile(first, number) for number in (1, 2, 3))
    with_a_joker = say("A joker stands for any tile."), (one, JOKER, three), True
    return [
        (_RUN, (one, two, three), True),
        (_GROUP, (three, Tile(second, 3), Tile(third, 3)), True),
        *([with_a_joker] if rules.jokers else []),
        (say("A run cannot change colour."), (one, Tile(second, 2), three), False),
    ]


def choice(rules: Rules, setting: str) -> Text:
    text: Text = SETTINGS[setting].metadata["allowed"][getattr(rules, setting)]
    return text


def title(rules: Rules) -> Text:
    if rules.house_rules:
        return say("Rules: {name}, with house rules", name=rules.title)
    return say("Rules: {name}", name=rules.title)


def how_to_start(rules: Rules) -> Text:
    deal = say("Shuffle the tiles face down, and deal {dealt} to each player.", dealt=rules.dealt)
    return together(deal, choice(rules, "starter"))


def penalty(tiles: int) -> Text:
    return say_count(
        "The penalty is to draw {count} tile.", "The penalty is to draw {count} tiles.", tiles
    )


def explain(rules: Rules) -> list[Text]:
    lines = [
        say(
            "The box holds {total} tiles: 1 to {highest} in {inks}, {copies} of each. "
            "Jokers: {jokers}. It is for {fewest} to {most} players.",
            total=rules.box.total(),
            highest=rules.highest,
            inks=rules.inks,
            copies=rules.copies,
            jokers=rules.jokers,
            fewest=rules.min_players,
            most=rules.max_players,
        ),
        how_to_start(rules),
        SETS,
        *(_gin() if rules.is_gin else _turns(rules)),
    ]
    if rules.timer:
        lines.append(
            say_count("A turn lasts {count} second.", "A turn lasts {count} seconds.", rules.timer)
        )
        if rules.late_penalty:
            lines[-1] = together(
                lines[-1], say("Do not run out of time."), penalty(rules.late_penalty)
            )
    if rules.mistake_penalty:
        lines.append(together(say("A wrong move is taken back."), penalty(rules.mistake_penalty)))
    lines.append(choice(rules, "scoring"))
    if rules.is_gin:
        lines.append(
            say(
                "With three or four players, the lowest remainder scores 50. With two, each "
                "subtracts their remainder and the lower one scores 20; the second player gets "
                "10 more if theirs is no higher. Ties go to whoever laid first."
            )
        )
        return lines
    if rules.jokers and not rules.is_for_children:
        lines.append(say("A joker left on a rack counts {points}.", points=rules.joker_value))
    return [*lines, say("If nobody can go out, the lowest rack wins.")]


def opening(rules: Rules) -> Text:
    if rules.opening_points:
        return say(
            "Open with new sets from your own rack, worth {points} points or more together.",
            points=rules.opening_points,
        )
    return say("Open with any new set from your own rack.")


def _turns(rules: Rules) -> list[Text]:
    if rules.play_on_after_opening:
        then = say("You may go on to use the table in that turn.")
    else:
        then = say("Leave the table alone in that turn.")
    return [
        together(opening(rules), then),
        say(
            "On later turns, lay at least one tile. You may rearrange the whole table, "
            "if every tile ends in a set."
        ),
        *([choice(rules, "joker_rule")] if rules.jokers else []),
        without_a_play(rules),
    ]


def without_a_play(rules: Rules) -> Text:
    if rules.turn_start == "play":
        return say("With no play: {rule}", rule=choice(rules, "no_play"))
    return together(choice(rules, "turn_start"), say("With no play, the turn then passes."))


def after_a_draw(rules: Rules) -> Text:
    if rules.no_play == "draw-and-give-back":
        return say("Shuffle one of your tiles into the pool, and your turn is over.")
    return say("Your turn is over.")


def _gin() -> list[Text]:
    return [
        say(
            "On your turn, take the last discard or draw, then discard. An untaken discard leaves "
            "the game with two players, and goes back into the pool with more."
        ),
        say(
            "To end the round, lay 8 to 11 tiles in sets instead of discarding. The others then "
            "reveal their racks in turn, and may use the table. An empty pool voids the round."
        ),
    ]
