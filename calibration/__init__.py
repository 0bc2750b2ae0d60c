"""Learn one box and one camera, and keep what was learnt in a profile."""
