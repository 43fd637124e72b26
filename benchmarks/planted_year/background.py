"""A year of notes and chats in which nothing changes."""

import json
import os
import random
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from rapidfuzz.distance import Levenshtein

FIRST_DAY = date(2025, 1, 1)
DAYS = 365
NOW = datetime(2026, 1, 1, 3, tzinfo=UTC)

_SYLLABLES = {
    "latin": [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"],
    "cyrillic": [first + vowel for first in "бвдзклмнпрст" for vowel in "аеиоу"],
    "han": list("山水林海星云风雪石竹松梅花鸟城桥湖港园茶书琴棋画"),
}
_LINES = [
    "Thought about {} on the way home.",
    "Read a little on {}.",
    "{} came up at lunch.",
    "An idea for {}, to sleep on.",
    "Сьогодні згадали про {}.",
    "Вечером обсуждали {}.",
    "今天又想到 {}。",
]


def date_of(day: int) -> date:
    return FIRST_DAY + timedelta(days=day)


def noon_of(day: int) -> str:
    return datetime.combine(date_of(day), time(12), UTC).isoformat()


class Writer:
    """The background: a diary with a template, notes that link to each other, an index and chats."""

    def __init__(self, seed: int, scale: int) -> None:
        self.random = rng = random.Random(seed)
        self.names: dict[str, list[str]] = defaultdict(list)
        self.notes: dict[str, list[str]] = {}
        self.created: dict[str, int] = {}
        self.diary: dict[int, list[str]] = {}
        self.messages: list[tuple[int, str]] = []
        self.claims: list[dict[str, str]] = []

        diligence, holiday = rng.uniform(0.65, 1), rng.randrange(60, 300)
        self.days = [day for day in range(DAYS) if rng.random() < diligence and not 0 <= day - holiday < 12]
        self.topics = [self.note() for _ in range(rng.randint(40, 250) * scale)]
        skew = rng.choice([0, 0.8, 1, 1.2])
        self._weights = [rank**-skew for rank in range(1, len(self.topics) + 1)]
        tags = [f"#{self.name().replace(' ', '/').lower()}" for _ in range(12)]
        for topic in self.topics:
            self.notes[topic] += [
                f"See [[{other}]]." for other in self.pick(rng.randint(0, 4)) if other != topic
            ]
            self.notes[topic] += rng.sample(tags, rng.randint(0, 2))
        self.notes["Topics MOC"] = [f"- [[{topic}]]" for topic in self.topics[::2]]
        self.notes["Habit tracker"] = []
        for topic in rng.sample(self.topics, 12):
            self.notes[topic] += [
                f"status:: {rng.choice(['active', 'done'])}",
                f"mentor:: [[{self.pick(1)[0]}]]",
            ]

        pace = rng.uniform(1.5, 5) * scale
        for day in self.days:
            self.diary[day] = [f"[[{date_of(day - 1)}]] | [[Habit tracker]] | [[Topics MOC]] #daily", ""]
            for topic in self.pick(self._poisson(pace * rng.choice([0.5, 1, 1.5]))):
                self.mention(topic, [day], rng.choices(["link", "text", "chat"], [8, 1, 1])[0])
            if rng.random() < 0.4:
                self.diary[day] += [rng.choice(tags), f"![[IMG_{day}.png]]"]

    def _poisson(self, mean: float) -> int:
        count, waited = 0, self.random.expovariate(1)
        while waited < mean:
            count, waited = count + 1, waited + self.random.expovariate(1)
        return count

    def pick(self, count: int) -> list[str]:
        return self.random.choices(self.topics, self._weights, k=count)

    def name(self) -> str:
        """One that is like no other, so that the only duplicates are the planted ones."""
        rng = self.random
        while True:
            script = rng.choices(list(_SYLLABLES), [6, 2, 1])[0]
            words = ["".join(rng.choices(_SYLLABLES[script], k=rng.randint(3, 4))).title() for _ in range(2)]
            name = ("" if script == "han" else " ").join(words)
            if all(Levenshtein.distance(name, other) > 3 for other in self.names[name[0]]):
                self.names[name[0]].append(name)
                return name

    def note(self, *lines: str, title: str | None = None) -> str:
        """Some have a `created` date; the others have only the time at which the vault was copied."""
        title = title or self.name()
        self.notes[title] = list(lines)
        if self.random.random() < 0.4:
            self.created[title] = self.random.choice(self.days)
        return title

    def mention(self, topic: str, days: Iterable[int], how: str = "link") -> None:
        for day in days:
            written = {"link": f"[[{topic}]]", "tag": f"#{topic}"}.get(how, topic)
            line = self.random.choice(_LINES).format(f"{written} " if how == "tag" else written)
            if how == "chat":
                self.messages.append((day, line))
            else:
                self.diary[day].append(f"- {line}")

    def save(self, folder: Path) -> list[Path]:
        vault = folder / "vault"
        files = {f"Daily/{date_of(day)}.md": lines for day, lines in self.diary.items()}
        for title, lines in self.notes.items():
            head = ["---", f"created: {date_of(self.created[title])}", "---"] if title in self.created else []
            files[f"Notes/{title}.md"] = [*head, "A few words to begin with.", *lines]
        for name in (".obsidian", "Daily", "Notes"):
            (vault / name).mkdir(parents=True)
        for name, lines in files.items():
            (vault / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
            os.utime(vault / name, (NOW.timestamp() - 3600,) * 2)
        messages = [
            {
                "conversation": f"c{day}",
                "id": f"m{place}",
                "role": "user",
                "time": noon_of(day),
                "content": text,
            }
            for place, (day, text) in enumerate(sorted(self.messages))
        ]
        sources = [vault]
        for name, records in (("chats.jsonl", messages), ("claims.jsonl", self.claims)):
            if records:
                sources.append(folder / name)
                sources[-1].write_text(
                    "".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8"
                )
        return sources
