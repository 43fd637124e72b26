"""Reading an Obsidian vault: its settings, files, notes and git history."""
