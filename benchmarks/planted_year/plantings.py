"""What is planted in a year for a dream to find, and the look-alikes that it must not merge."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .background import DAYS, Writer, date_of, noon_of

DUPLICATES = {
    "case": [("Straße der Einheit", "STRASSE DER EINHEIT"), ("Großmarkt", "GROSSMARKT")],
    "separator": [("Deep Work", "deep-work"), ("Tax Return", "tax_return"), ("Note-taking", "Notetaking")],
    "diacritics": [("Café Müller", "Cafe Muller"), ("São Paulo", "Sao Paulo"), ("Zoë Durand", "Zoe Durand")],
    "script": [
        ("Тарас Мельник", "Taras Melnyk"),
        ("Ирина Соколова", "Irina Sokolova"),
        ("王小明", "Wang Xiaoming"),
    ],
    "plural": [("Mental Model", "Mental Models"), ("Houseplant", "Houseplants")],
    "typo": [
        ("Kubernetes", "Kuberentes"),
        ("Photosynthesis", "Photosynthsis"),
        ("Mediterranean", "Mediteranean"),
    ],
}
"""A note's title, and a link's spelling of it. Plain letter case is no duplicate: the link resolves."""
LOOK_ALIKES = [
    ("Olena Koval", "Oleh Koval"),
    ("Notes 2024", "Notes 2025"),
    ("Tigran", "Iran"),
    ("Austria", "Australia"),
    ("Олександр Бойко", "Олександра Бойко"),
    ("Daniel Reyes", "Daniela Reyes"),
    ("C++", "C"),
    ("Phase I", "Phase II"),
    ("王伟", "王薇"),
    ("Slovakia", "Slovenia"),
]


class Planted(NamedTuple):
    kind: str
    """A kind of insight, `duplicate` or `look-alike`."""
    names: tuple[str, ...]
    """What a finding must be about. For a duplicate, the note and then the link."""
    shape: str

    def is_found_by(self, kind: str, about: Iterable[str]) -> bool:
        """Whether a finding of this kind, about the things of these names, is this one."""
        return kind == self.kind and set(self.names) <= set(about)


class Planter:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.random = writer.random
        self.planted: list[Planted] = []

    def plant_all(self) -> list[Planted]:
        for plant in (
            self.theme,
            self.silence,
            self.rising,
            self.fading,
            self.state,
            self.neighbours,
            self.weeks,
        ):
            for _ in range(self.random.randint(2, 3)):
                plant()
        self.contradictions()
        self.names()
        return self.planted

    def _note(self, *lines: str) -> str:
        title = self.writer.note(*lines)
        self.writer.created.pop(title, None)
        return title

    def _topic(self, kind: str, days: Sequence[int], shape: str) -> None:
        how = self.random.choice(["link", "link", "tag", "text", "chat"])
        topic = self.writer.name().replace(" ", "-").lower() if how == "tag" else self._note()
        self.writer.mention(topic, days, how)
        self.planted.append(Planted(kind, (topic,), f"{shape}, {len(days)} days, by {how}"))

    def _between(self, start: int, stop: int) -> list[int]:
        return [day for day in self.writer.days if start <= day < stop]

    def _at_rate(self, rate: Callable[[int], float]) -> list[int]:
        return [
            day for day in self.writer.days if self.random.random() < rate(day) * DAYS / len(self.writer.days)
        ]

    def theme(self) -> None:
        count = self.random.randint(3, 7)
        earlier = self.random.sample(self._between(0, 300), self.random.randint(0, count - 3))
        self._topic(
            "theme", earlier + self.random.sample(self._between(DAYS - 28, DAYS), count), "last month"
        )

    def silence(self) -> None:
        stop, gap = self.random.randint(120, 290), self.random.choice([4, 7, 7, 10])
        if self.random.random() < 0.5:
            days = [some[0] for day in range(0, stop, gap) if (some := self._between(day, day + 3))]
            self._topic("silence", days, f"every {gap} days until day {stop}")
        else:
            self._topic(
                "silence", self._at_rate(lambda day: (day < stop) / gap), f"at random until day {stop}"
            )

    def rising(self) -> None:
        length, low, high = (
            self.random.randint(90, 200),
            self.random.choice([0, 0.02]),
            self.random.uniform(0.3, 0.6),
        )
        days = self._at_rate(lambda day: low + high * max(0, 1 - (DAYS - day) / length))
        self._topic("rising", days, f"over {length} days")

    def fading(self) -> None:
        end, high = self.random.randint(220, 340), self.random.uniform(0.3, 0.6)
        days = self._at_rate(lambda day: 0.03 + high * max(0, 1 - day / end))
        last = self.random.choice(self._between(DAYS - 28, DAYS))  # or it would be a silence
        self._topic("fading", sorted({*days, last}), f"until day {end}")

    def state(self) -> None:
        states = self.random.choice(
            [("planned", "active"), ("idea", "active", "done"), ("активний", "пауза")]
        )
        days = sorted(self.random.sample(range(10, DAYS, 15), len(states)))
        project = self._note(
            *(f"status:: {state} (from {date_of(day)})" for state, day in zip(states, days, strict=True))
        )
        self.planted.append(Planted("change of state", (project,), " > ".join(states)))

    def neighbours(self) -> None:
        rng, writer = self.random, self.writer
        pair, count = (self._note(), self._note()), rng.randint(3, 5)
        for shared in (
            self._note(*(f"[[{other}]]" for other in writer.pick(rng.randint(0, 1)))) for _ in range(count)
        ):
            for end in pair:
                source, target = rng.sample([end, shared], 2)
                writer.notes[source].append(f"See [[{target}]].")
        for end in pair:
            writer.notes[end] += [f"See [[{other}]]." for other in writer.pick(rng.randint(0, 2))]
        self.planted.append(Planted("hidden link", pair, f"{count} neighbours"))

    def weeks(self) -> None:
        rng, pair, count = self.random, (self._note(), self._note()), self.random.randint(6, 10)
        weeks = [days for monday in range(5, DAYS, 7) if (days := self._between(monday, monday + 7))]
        for days in rng.sample(weeks, count):
            for end in pair:
                self.writer.mention(end, [rng.choice(days)])
        self.writer.mention(pair[0], rng.sample(self.writer.days, rng.randint(0, 1)))
        self.planted.append(Planted("hidden link", pair, f"{count} weeks"))

    def _claims(self, shape: str, *said: tuple[str, str, int]) -> None:
        subject = self._note()
        self.writer.claims += [
            {
                "subject": subject,
                "relation": relation,
                "value": value,
                "said_at": noon_of(day),
                "origin": "user",
            }
            for relation, value, day in said
        ]
        self.planted.append(Planted("contradiction", (subject,), shape))

    def contradictions(self) -> None:
        rng, writer = self.random, self.writer
        early, late = rng.choice(self._between(0, 150)), rng.choice(self._between(200, 300))
        one, other = writer.name(), writer.name()
        self._claims("birthday", ("birthday", "1990-03-14", early), ("birthday", "1990-04-13", late))
        self._claims("birthplace", ("born_in", one, early), ("born_in", other, late))
        self._claims("opposed", ("likes", one, early), ("dislikes", one, late))
        self._claims("one-valued", ("mentor", one, early), ("mentor", other, late))
        gap = rng.randint(3, 15)
        self._claims("flips", *(("lives_in", (one, other)[turn % 2], late + turn * gap) for turn in range(4)))

        first = self._note()
        second = self._note(f"reports_to:: [[{first}]]")
        writer.notes[first].append(f"reports_to:: [[{second}]]")
        self.planted.append(Planted("contradiction", (first, second), "circle"))

        spouse = self._note(f"married_to:: [[{self._note()}]]")
        self.planted.append(
            Planted("contradiction", (self._note(f"married_to:: [[{spouse}]]"), spouse), "two spouses")
        )

        project = self._note(f"status:: done (from {date_of(late)})")
        for day in rng.sample(self._between(DAYS - 45, DAYS), rng.randint(2, 5)):
            writer.diary[day].append(
                rng.choice(["- Worked on [[{}]].", "- [ ] Fix the build of [[{}]]"]).format(project)
            )
        self.planted.append(Planted("contradiction", (project,), "work after done"))

    def names(self) -> None:
        rng, writer = self.random, self.writer
        pairs = [Planted("duplicate", rng.choice(options), shape) for shape, options in DUPLICATES.items()]
        pairs += [
            Planted("look-alike", pair, rng.choice(["two notes", "a note and a link"]))
            for pair in LOOK_ALIKES
        ]
        for _, (title, link), shape in pairs:
            writer.note(f"See [[{writer.pick(1)[0]}]].", title=title)
            if shape == "two notes":
                writer.note(title=link)
            for name in (title, link):
                writer.mention(name, rng.sample(writer.days, rng.randint(1, 4)))
        self.planted += pairs
