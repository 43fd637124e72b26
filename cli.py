"""`python cli.py` is `graphmem`."""

from graphmem.commands import main

if __name__ == "__main__":
    main()
