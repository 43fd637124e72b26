"""Intervals in words, with each date at its own precision."""

from datetime import tzinfo

from graphmem.core.dates import DAY, SECOND, Instant, show


def interval_text(
    start: Instant, start_mark: str, stop: Instant | None, stop_mark: str | None, zone: tzinfo
) -> str:
    """Such as "since 2023-05", "by 2024-05-05", "2020 through 2023-04" or "on 2024-03-03".

    The marks are those of `Bound`. An instant shows its time of day only where that tells something.
    """
    start_word, _, start_label = start_mark.partition(" ")
    stop_word, _, stop_label = (stop_mark or "").partition(" ")
    brief = stop is not None and SECOND < stop - start < DAY
    first = start_label or show(start, None, zone)[: None if brief or start_word == "since" else 10]
    if stop is None:
        return f"{start_word} {first}"
    last = stop_label or show(stop, None, zone)[: None if brief else 10]
    if stop - start == SECOND or (stop_word == "through" and first == last):
        is_day = len(first) >= len("2024-03-03")
        return f"{'by' if start_word == 'by' else 'on' if is_day else 'in'} {first}"
    return (
        f"{first} {stop_word} {last}"
        if start_word == "since"
        else f"{start_word} {first}, {stop_word} {last}"
    )


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def usd(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.4f}"
