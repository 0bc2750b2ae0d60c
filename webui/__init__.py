"""The page: a Flask app, its scripts, and the games that it stores."""
