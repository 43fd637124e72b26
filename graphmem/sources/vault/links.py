"""Finding the file that a link means, by Obsidian's rules."""

import unicodedata
from functools import lru_cache


class LinkResolver:
    """Knows a vault's paths. Aliases do not resolve, as in Obsidian."""

    def __init__(self) -> None:
        self._files: dict[str, dict[str, str]] = {}  # key -> path -> folded path

    def add(self, path: str) -> None:
        self._files.setdefault(file_key(path), {})[path] = _fold(path)

    def remove(self, path: str) -> None:
        self._files.get(file_key(path), {}).pop(path, None)

    def resolve(self, target: str, source_path: str) -> str | None:
        """The path of the linked file, or None for a link to a note not written yet."""
        if not target.strip():
            return source_path
        files = self._files.get(link_key(target))
        if not files:
            return None
        written, is_anchored = _from_root(target, source_path)
        folder = _fold(source_path[: source_path.rfind("/") + 1])
        for name in (written, written + ".md"):
            folded = _fold(name)
            ending = "/" + folded
            matches = [
                (_closeness(file, folded, folder), len(path), not path.endswith(name), path)
                for path, file in files.items()
                if file == folded or (not is_anchored and file.endswith(ending))
            ]
            if matches:
                return min(matches)[-1]
        return None


def file_key(path: str) -> str:
    """Adding or removing a file can change only the links that have its key."""
    name = _fold(path.rpartition("/")[2]).strip()
    end = len(name)
    while name.endswith(".md", 0, end):  # `[[a.md]]` may mean `a.md.md`
        end -= 3
    return name[:end]


def link_key(target: str) -> str:
    """The key of every file that a link could mean."""
    return file_key(_from_root(target, "")[0])


def unresolved_name(target: str, source_path: str) -> str:
    """The name for a link to no note: its path without ".md", from the root if it is relative."""
    written = _from_root(target, source_path)[0]
    return (written[:-3] if written.lower().endswith(".md") else written) or target.strip()


def _closeness(file: str, link: str, folder: str) -> int:
    """From the best match to the worst: from the root, from the source's folder, below it, anywhere."""
    if file == link:
        return 0
    if file == folder + link:
        return 1
    return 2 if file.startswith(folder) else 3


def _from_root(target: str, source_path: str) -> tuple[str, bool]:
    """The target without `.` and `..`, and whether it names one exact place."""
    target = unicodedata.normalize("NFC", target).strip()
    if "/" not in target:
        return target, False
    is_relative = target.startswith(("./", "../"))
    parts = source_path.split("/")[:-1] if is_relative else []
    *folders, name = target.split("/")
    for folder in folders:
        if folder == "..":
            del parts[-1:]
        elif folder not in ("", "."):
            parts.append(folder)
    return "/".join([*parts, name]), is_relative or target[0] == "/"


@lru_cache(maxsize=16_384)
def _fold(path: str) -> str:
    # `lower()` picks the Greek sigma by what follows it, which an extension would change.
    return unicodedata.normalize("NFC", path).lower().replace("\xa0", " ").replace("ς", "σ")
