"""Writes the shipped cases and schemas: `python -m conformance.recording`. It is not shipped."""
