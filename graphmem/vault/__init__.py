"""Importing an Obsidian vault: its settings, files and git history.

Others may import `importer`, where to start; `obsidian_settings`; `parsing.tags`; for `erase`, `erased`;
and, for `status`, `state`.
"""
