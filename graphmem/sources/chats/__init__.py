"""Readers of chat histories."""
