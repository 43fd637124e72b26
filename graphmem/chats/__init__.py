"""Chat histories and calendars: reading them, importing their messages, and logging live turns.

Others may import `importer`, `live`, `capture` and `formats.registry`; hooks and the bridge also use
`fields` and the hosts' `formats`.
A reader never opens the store.
"""
