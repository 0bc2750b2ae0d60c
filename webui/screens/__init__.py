"""The screens: typed views of the game state for one tab, which the templates draw."""
