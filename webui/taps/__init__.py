"""What a button can do, besides sending a command of the game."""
