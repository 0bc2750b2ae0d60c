"""The game: tiles, rules, verdicts, plays and scores. No camera and no page."""
