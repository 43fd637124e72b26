"""Keeping a store safe: checking and repairing it, backing it up and exporting it."""
