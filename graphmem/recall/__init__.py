"""Answering questions: facts on a date, evidence, graph walks and search."""
