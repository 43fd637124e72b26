"""Claims, dates, names and the timeline function. No I/O."""
