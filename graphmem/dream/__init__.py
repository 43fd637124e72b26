"""The nightly run: one file a phase, and the report."""
