"""Scenes rendered by `python -m training.samples`. None is a photograph."""
