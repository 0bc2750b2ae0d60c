"""From a picture to tiles in rows."""
