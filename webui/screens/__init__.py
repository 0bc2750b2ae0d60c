"""What each device is sent of the game state, in its own language."""
