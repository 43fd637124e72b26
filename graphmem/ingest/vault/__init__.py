"""Keeping the ledger in step with a vault, through its history and then its files as they are."""
