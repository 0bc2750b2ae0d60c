"""Renders scenes and trains the networks. Not installed; see docs/training.md."""
