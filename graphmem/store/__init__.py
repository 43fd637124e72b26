"""The SQLite file: tables, ledger, derived facts and indexes. The only place with SQL."""
