"""The routes: the pages, and those that programs call."""
