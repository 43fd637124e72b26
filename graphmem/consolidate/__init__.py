"""Distilling passages into claims with a model."""
