"""A vault's own settings: which files hold no facts, and which notes stand for a period."""

import hashlib
import json
import re
import warnings
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path
from typing import Any, NamedTuple

from graphmem import languages
from graphmem.core import limits
from graphmem.core.dates import Period
from graphmem.core.errors import InputError
from graphmem.core.names import fold
from graphmem.core.statements import Skip
from graphmem.text.decoding import decode
from graphmem.text.jsonl import read_whole
from graphmem.vault.periodic_names import ISO_WEEKS, NameFormat, WeekRule

TEMPLATE = "template"
IGNORED = "excluded in Obsidian's settings"

_Json = dict[str, Any]

_USUAL_FOLDER = ".obsidian"
_TELLTALE_FILES = ("app.json", "core-plugins.json", "daily-notes.json", "templates.json", "workspace.json")
_DEFAULT_FORMATS = {
    "daily": "YYYY-MM-DD",
    "weekly": "gggg-[W]ww",
    "monthly": "YYYY-MM",
    "quarterly": "YYYY-[Q]Q",
    "yearly": "YYYY",
    "unique": "YYYYMMDDHHmm",
}
_CALENDAR_SET_KEYS = {
    "day": "daily",
    "week": "weekly",
    "month": "monthly",
    "quarter": "quarterly",
    "year": "yearly",
}
_YEAR_FIRST_NAME = re.compile(r"(?:^|/)(?:19|20)\d\d[^/]*$")
_YEAR_FIRST_FORMATS = (
    *(
        "YYYY-MM-DD",
        "YYYY.MM.DD",
        "YYYY_MM_DD",
        "YYYYMMDD",
        "YYYY年M月D日",
        "YYYY-MM-DD dddd",
        "YYYY-MM-DD-dddd",
    ),
    *("GGGG-[W]WW", "YYYY-MM", "YYYY年M月", "YYYY-[Q]Q"),
)
_LOCALE_WEEKS = {"en": WeekRule(6, 1), "en-us": WeekRule(6, 1), "uk": WeekRule(0, 1)}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CONFLICT_COPY = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}|[(（][^()（）]*" + languages.pattern("conflict_copies")
)
_NAMED_GROUP = re.compile(r"\(\?<(?=\w)")


class _Periodic(NamedTuple):
    folder: str
    format: str
    is_unique: bool


@dataclass(slots=True)
class VaultSettings:
    """Paths are kept folded, and folders end with a slash."""

    warnings: list[Skip] = field(default_factory=list)
    fingerprint: str = ""
    """Changes when a setting that affects an import changes."""
    _template_folders: tuple[str, ...] = ()
    _template_files: frozenset[str] = frozenset()
    _excluded_prefixes: tuple[str, ...] = ()
    _excluded_patterns: tuple[re.Pattern[str], ...] = ()
    _periodic: tuple[tuple[str, NameFormat], ...] = ()
    _year_first: tuple[NameFormat, ...] = ()

    @classmethod
    def load(cls, root: Path) -> "VaultSettings":
        config = _ConfigFolder(root)
        plans = _periodic_plans(config)
        templater = config.read("plugins/templater-obsidian/data.json")
        folders = (_text(config.read("templates.json"), "folder"), _text(templater, "templates_folder"))
        template_folders = sorted({_folder(folder) for folder in folders} - {""})
        uses = [plan for _, plan in plans] + _objects(templater.get("folder_templates"))
        files = {_text(use, "template") or _text(use, "templatePath") for use in uses} - {""}
        template_files = sorted(fold(file).strip("/").removesuffix(".md") + ".md" for file in files)
        periodic = [
            _Periodic(
                _folder(_text(plan, "folder")),
                _text(plan, "format") or _DEFAULT_FORMATS[kind],
                kind == "unique",
            )
            for kind, plan in plans
        ]
        weeks = _week_rule(config)
        prefixes, patterns = _excluded(config)
        chosen = (
            template_folders,
            template_files,
            prefixes,
            [each.pattern for each in patterns],
            periodic,
            weeks,
        )
        return cls(
            config.warnings,
            hashlib.sha256(json.dumps(chosen).encode()).hexdigest()[:16],
            tuple(template_folders),
            frozenset(template_files),
            tuple(prefixes),
            tuple(patterns),
            tuple((each.folder, NameFormat(each.format, weeks, each.is_unique)) for each in periodic),
            tuple(map(NameFormat, _YEAR_FIRST_FORMATS)),
        )

    def why_skipped(self, path: str) -> str | None:
        """Why no facts are taken from the file at a vault path, if none are."""
        folded = fold(path)
        if folded.startswith(self._template_folders) or folded in self._template_files:
            return TEMPLATE
        if folded.startswith(self._excluded_prefixes) or any(
            each.search(path) for each in self._excluded_patterns
        ):
            return IGNORED
        if _CONFLICT_COPY.search(folded):
            return "sync conflict copy"
        return None

    def period_of(self, path: str, zone: tzinfo) -> Period | None:
        """The day, week, month, quarter, year or moment that a note is named for."""
        folded = fold(path)
        if not folded.endswith(".md"):
            return None
        formats = [name for folder, name in self._periodic if folded.startswith(folder)]
        # An archived daily note keeps its day, but "1984" outside the yearly folder is a book.
        formats += [
            name
            for folder, name in self._periodic
            if not folded.startswith(folder) and not name.names_only_a_year
        ]
        if _YEAR_FIRST_NAME.search(folded):
            formats += self._year_first
        return next(filter(None, (name.period_of(folded[:-3], zone) for name in formats)), None)


class _ConfigFolder:
    def __init__(self, root: Path) -> None:
        self.warnings: list[Skip] = []
        self._root = root
        self._name = _config_folder_name(root)
        self._read: dict[str, _Json] = {}

    def has(self, file: str) -> bool:
        return _is_file(self._root / self._name / file)

    def read(self, file: str) -> _Json:
        """The settings in a file; none if it is absent or broken."""
        if file not in self._read:
            self._read[file] = {}
            try:
                loaded = json.loads(
                    decode(
                        read_whole(self._root / self._name / file, limits.NOTE_SIZE, "settings")
                    ).text.strip()
                    or "{}"
                )
                if not isinstance(loaded, dict):
                    raise InputError("it holds no JSON object")
                self._read[file] = loaded
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError as error:
                self.warn(file, f"these settings cannot be read and were ignored: {error.strerror}")
            except (ValueError, RecursionError) as error:
                self.warn(file, f"these settings are broken and were ignored: {error}")
        return self._read[file]

    def warn(self, file: str, why: str) -> None:
        self.warnings.append(Skip(f"{self._name}/{file}", why))


def _config_folder_name(root: Path) -> str:
    """`.obsidian`, or the hidden folder that it was renamed to."""
    try:
        hidden = sorted(entry.name for entry in root.iterdir() if entry.name.startswith("."))
    except OSError:
        hidden = []
    for name in (_USUAL_FOLDER, *hidden):
        if name != ".trash" and any(_is_file(root / name / file) for file in _TELLTALE_FILES):
            return name
    return _USUAL_FOLDER


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _periodic_plans(config: _ConfigFolder) -> list[tuple[str, _Json]]:
    """The kind and the settings of each sort of periodic note. The plugin's come before Obsidian's own."""
    plugin = config.read("plugins/periodic-notes/data.json")
    offered = [(kind, plugin.get(kind)) for kind in _CALENDAR_SET_KEYS.values()]
    for calendar in _objects(plugin.get("calendarSets")):
        offered += [(kind, calendar.get(key)) for key, kind in _CALENDAR_SET_KEYS.items()]
    plans = [(kind, plan) for kind, plan in offered if isinstance(plan, dict) and plan.get("enabled", True)]
    for kind, file in (("daily", "daily-notes.json"), ("unique", "zk-prefixer.json")):
        if config.has(file):
            plans.append((kind, config.read(file)))
    calendar = config.read("plugins/calendar/data.json")
    if calendar.get("showWeeklyNote"):
        keys = ("folder", "format", "template")
        plans.append(("weekly", {key: calendar.get(f"weeklyNote{key.title()}") for key in keys}))
    return plans


def _week_rule(config: _ConfigFolder) -> WeekRule:
    """Obsidian keeps its language outside the vault, so weeks are ISO unless a plugin says otherwise."""
    for file in ("plugins/periodic-notes/data.json", "plugins/calendar/data.json"):
        locale, first = _text(config.read(file), "localeOverride"), _text(config.read(file), "weekStart")
        rule = _LOCALE_WEEKS.get(locale.lower(), ISO_WEEKS)
        if first == "sunday":
            return _LOCALE_WEEKS["en"]
        if first in _WEEKDAYS:
            return rule._replace(first_weekday=_WEEKDAYS.index(first))
        if rule != ISO_WEEKS:
            return rule
    return ISO_WEEKS


def _excluded(config: _ConfigFolder) -> tuple[list[str], list[re.Pattern[str]]]:
    """The path prefixes and the regular expressions under "Excluded files"."""
    filters = config.read("app.json").get("userIgnoreFilters")
    prefixes, patterns = [], []
    for entry in filters if isinstance(filters, list) else ():
        if not isinstance(entry, str) or not entry.strip("/ "):
            continue
        if not (entry.startswith("/") and entry.endswith("/")):
            prefixes.append(fold(entry))
            continue
        try:
            # Python warns of some sets that JavaScript allows.
            with warnings.catch_warnings(action="ignore"):
                patterns.append(re.compile(_NAMED_GROUP.sub("(?P<", entry[1:-1]), re.I))
        except (re.error, OverflowError, RecursionError) as error:
            config.warn("app.json", f"the excluded-files pattern {entry} was ignored: {error}")
    return prefixes, patterns


def _text(settings: _Json, key: str) -> str:
    value = settings.get(key)
    return value.strip() if isinstance(value, str) else ""


def _objects(value: object) -> list[_Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _folder(written: str) -> str:
    """A folded folder with a slash at its end, or nothing for the vault's root."""
    return "".join(
        f"{part}/" for part in fold(written).replace("\\", "/").split("/") if part not in ("", ".")
    )
