"""A game in progress, as a pure value, and the commands that change it.

`apply.py` is the way in. A turn is closed in `closing.py`, and a rack is kept in `racks.py`.
"""
