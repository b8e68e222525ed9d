"""Trains parsers on graft's data, and has graft score them. See docs/measurements.md."""
