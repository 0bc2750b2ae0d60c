"""Measurements of speed, memory and accuracy. docs/measurements.md has their results."""
