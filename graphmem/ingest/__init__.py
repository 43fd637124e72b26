"""Bringing what the readers find into the ledger."""
