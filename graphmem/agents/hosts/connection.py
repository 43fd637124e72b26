"""Connecting any host as its `Connector` describes, disconnecting it, and telling whether it is whole."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from graphmem.agents.hosts import PYTHON, Connector, Entry, Launch, Problem
from graphmem.agents.hosts.receipt import RECEIPT, Receipt, receipt_in
from graphmem.agents.hosts.settings_files import editing
from graphmem.core.errors import InputError, writing
from graphmem.store.atomic_write import require_writable, write_in_place_of

_FINDERS_FILE = ".DS_Store"
_RELEASED_SETTINGS = "graphmem.json"


@dataclass(frozen=True, slots=True)
class Plan:
    """What connecting would write. Making one changes nothing."""

    folder: Path
    receipt: Receipt
    texts: dict[Path, str]
    """The files that would change, in the order in which to write them."""
    stale: list[Path]
    """Files of an earlier version."""
    notes: Sequence[str]

    @property
    def changes_nothing(self) -> bool:
        return not self.texts and not self.stale

    def carry_out(self) -> None:
        """On a host that is connected already, this brings the connection up to date."""
        for file in self.texts:
            require_writable(file)
        for file, text in self.texts.items():
            write_in_place_of(file, text)
        for file in self.stale:
            with writing(file):
                file.unlink()


@dataclass(frozen=True, slots=True)
class Removal:
    changed: list[Path]
    """The folder, and each settings file that lost an entry. Empty if the host was not connected."""
    kept: list[Path]
    """What lies in the folder and was not written by connecting, such as turns that wait to be stored."""
    still_set: list[Entry]
    """Settings that name graphmem, and stay because the user made them."""


@dataclass(frozen=True, slots=True)
class State:
    launch: Launch | None
    """What the host was connected to, if it was."""
    problems: list[Problem]


def plan(connector: Connector, home: Path, launch: Launch, *, folder_only: bool = False) -> Plan:
    home = home.expanduser().absolute()
    if not home.is_dir():
        title = connector.title
        raise InputError(f"there is no {title} home at {home}; start {title} once, or name its folder")
    folder = home / connector.folder
    earlier = _receipt(connector, home) or _first_receipt(folder, home, launch)
    wiring = connector.wiring(home, launch)
    files = {name: None if name in earlier.files else _held(folder / name) for name in wiring.files}
    # What a file held before must outlast a version that no longer writes it.
    files |= {name: text for name, text in earlier.files.items() if text is not None}
    stale = [folder / name for name in earlier.files if name not in files and (folder / name).is_file()]
    edits, settings = (earlier.edits, {}) if folder_only else _edited(earlier.edits, wiring.entries)

    own = {folder / name: text for name, text in wiring.files.items()}
    missing = (path for file in (*own, *settings) for path in file.parents if not path.exists())
    made = [*earlier.made, *missing, *(file for file in settings if not os.path.lexists(file))]
    receipt = Receipt(home, Path(PYTHON[0]), launch, files, edits, list(dict.fromkeys(made)))
    # The receipt goes first, so that a connection that is cut short can be finished or removed.
    texts = {folder / RECEIPT: receipt.text(), **own, **settings}
    changed = {file: text for file, text in texts.items() if not _has(file, text)}
    return Plan(folder, receipt, changed, stale, wiring.notes)


def disconnect(connector: Connector, home: Path) -> Removal:
    home = home.expanduser().absolute()
    folder = home / connector.folder
    if not (receipt := _receipt(connector, home)) or not receipt.is_connected:
        return Removal([], [], [])
    settings = {file: text for file, text in _reverted(receipt.edits).items() if not _has(file, text)}
    settings = {file: text for file, text in settings.items() if file.exists()}
    restored = {folder / name: text for name, text in receipt.files.items() if text is not None}
    for file in settings:
        require_writable(file)
    for file, text in (settings | restored).items():
        write_in_place_of(file, text)
    with writing(folder):
        for file in settings:
            if file in receipt.made and _is_blank(file):
                file.unlink()
        for cache in list(folder.rglob("__pycache__")):
            shutil.rmtree(cache)
        for listing in list(folder.rglob(_FINDERS_FILE)):
            listing.unlink()
        for name in (*receipt.files, RECEIPT):
            if folder / name not in restored:
                (folder / name).unlink(missing_ok=True)
    inner = [path for path in folder.rglob("*") if path.is_dir()]
    for path in sorted([*inner, *receipt.made], key=lambda path: -len(path.parts)):
        with suppress(OSError):  # it is no folder, or holds something of the host's or the user's
            path.rmdir()
    kept = sorted(path for path in folder.rglob("*") if path.is_file() and path not in restored)
    if kept:
        # It stays ours, so that connecting again takes these up.
        write_in_place_of(folder / RECEIPT, replace(receipt, files={}, edits=[], is_connected=False).text())
    return Removal([folder, *settings], kept, list(_still_set(connector, receipt)))


def _still_set(connector: Connector, receipt: Receipt) -> Iterator[Entry]:
    with suppress(InputError):  # what could not be connected now has no settings to look for
        for entry in connector.wiring(receipt.home, receipt.launch).entries:
            names_us = "graphmem" in f"{entry.keys} {entry.value}"
            if names_us and editing.holds(editing.text_of(entry.file), entry):
                yield entry


def launch_of(connector: Connector, home: Path) -> Launch | None:
    """What the host is connected to, if it is."""
    receipt = _receipt(connector, home.expanduser().absolute())
    return receipt.launch if receipt and receipt.is_connected else None


def state(connector: Connector, home: Path, mend: str) -> State:
    """`mend` says how to connect this host again."""
    home = home.expanduser().absolute()
    launch = None
    try:
        if not (receipt := _receipt(connector, home)) or not receipt.is_connected:
            return State(None, [])
        launch = receipt.launch
        found = [Problem(what, mend) for what in _faults(connector, receipt)]
        return State(launch, [*found, *connector.problems(home)])
    except InputError as error:
        return State(launch, [Problem(str(error), f"put that right, then {mend}")])


def _faults(connector: Connector, receipt: Receipt) -> Iterator[str]:
    folder = receipt.home / connector.folder
    wiring = connector.wiring(receipt.home, receipt.launch)
    if not receipt.python.exists():
        yield f"it starts {receipt.python}, which is gone"
    elif missing := [name for name in wiring.files if not (folder / name).is_file()]:
        yield f"{folder} lacks {', '.join(missing)}"
    elif not all(_has(folder / name, text) for name, text in wiring.files.items()):
        yield f"{folder} was written by another version or install of graphmem, or was changed since"
    if receipt.launch.config and not receipt.launch.config.exists():
        yield f"it reads its settings from {receipt.launch.config}, which is gone"
    for entry in wiring.entries:
        if not editing.holds(editing.text_of(entry.file), entry):
            yield f"{'.'.join(entry.keys)} in {entry.file} is not set for graphmem"


def _receipt(connector: Connector, home: Path) -> Receipt | None:
    """graphmem 0.1.0 left no receipt, but its plugin's settings tell the same."""
    folder = home / connector.folder
    if receipt := receipt_in(folder, home):
        return receipt
    with suppress(OSError, ValueError, LookupError, TypeError):
        settings = json.loads((folder / _RELEASED_SETTINGS).read_bytes())
        if settings["installed_by"] == "graphmem":
            config = settings["config"] and Path(settings["config"])
            launch = Launch(
                Path(settings["db"]), settings["space"], settings["origin"], settings["tz"], config
            )
            files = dict.fromkeys((_RELEASED_SETTINGS, "plugin.yaml", "__init__.py", "child.py"))
            return Receipt(home, Path(settings["command"][0]), launch, files, made=[folder])
    return None


def _first_receipt(folder: Path, home: Path, launch: Launch) -> Receipt:
    """The folder may be there already for the output of `graphmem skill`, which `connect` says to save."""
    names = {path.name for path in folder.iterdir()} - {_FINDERS_FILE} if folder.is_dir() else set()
    if names - {"SKILL.md"} or (os.path.lexists(folder) and not folder.is_dir()):
        raise InputError(f"{folder} was not installed by graphmem, so it was left as it is; move it away")
    return Receipt(home, Path(PYTHON[0]), launch, {name: _held(folder / name) for name in names})


def _held(file: Path) -> str | None:
    return editing.text_of(file) if file.is_file() else None


def _edited(
    earlier: list[editing.Edit], entries: Sequence[Entry]
) -> tuple[list[editing.Edit], dict[Path, str]]:
    if [edit.entry for edit in earlier] == list(entries) and all(
        editing.holds(editing.text_of(entry.file), entry) for entry in entries
    ):
        return earlier, {}
    edits, texts = [], {file: text for file, text in _reverted(earlier).items() if file.exists()}
    for entry in entries:
        text = texts[entry.file] if entry.file in texts else editing.text_of(entry.file)
        texts[entry.file], edit = editing.put(text, entry)
        edits.append(edit)
    return edits, texts


def _reverted(edits: Sequence[editing.Edit]) -> dict[Path, str]:
    texts = {edit.entry.file: editing.text_of(edit.entry.file) for edit in edits}
    for edit in reversed(edits):
        texts[edit.entry.file] = editing.take_out(texts[edit.entry.file], edit)
    return texts


def _is_blank(file: Path) -> bool:
    return "".join(editing.text_of(file).split()) in ("", "{}")


def _has(file: Path, text: str) -> bool:
    try:
        return file.read_bytes() == text.encode()
    except OSError:
        return False
