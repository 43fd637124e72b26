"""Readers that turn files into passages and statements. They never open the store."""
