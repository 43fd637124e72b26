"""Finding the conversation files of a web export: plain, in a folder, zipped, or in a zip of zips."""

import io
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from graphmem.core import limits
from graphmem.core.errors import InputError

_PART = re.compile(r"conversations(?:-\d+)?(?: ?\(\d+\))?\.json", re.I)

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError, OSError)
Part = tuple[str, IO[bytes]]


def is_part(name: str) -> bool:
    return _PART.fullmatch(name) is not None


def is_zip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(4) in (b"PK\3\4", b"PK\5\6")


def files_in(folder: Path) -> list[Path]:
    """The conversation files of an unpacked export, or else its zips of conversations."""
    files = sorted(file for file in folder.iterdir() if file.is_file())
    zips = [file for file in files if file.suffix.lower() == ".zip" and "conversations" in file.name.lower()]
    return [file for file in files if is_part(file.name)] or zips


def parts(path: Path) -> Generator[Part, None, None]:
    """The name and open stream of each conversation file, good until the next is asked for."""
    try:
        for file in files_in(path) if path.is_dir() else [path]:
            with file.open("rb") as stream:
                if is_zip(file):
                    yield from _Unpacker(file).parts(stream, file.name, 1)
                else:
                    yield file.name, stream
    except ZIP_ERRORS as error:
        raise unreadable(str(path), error) from None


def unreadable(name: str, error: Exception) -> InputError:
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"cannot read {name}: {error.strerror}")
    return InputError(f"{name} is damaged or incomplete ({error}); download it again")


class _ShortReads(io.RawIOBase):
    """zipfile reads the list of a zip's files in one piece, and makes an object of each entry."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream, self._name = stream, name

    def read(self, size: int = -1, /) -> bytes:
        if size > limits.ZIP_INDEX_SIZE:
            why = limits.too_large(limits.ZIP_INDEX_SIZE, "a zip's list of files")
            raise InputError(f"{self._name} is {why}; if you trust it, unpack it yourself")
        return self._stream.read(size)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        return self._stream.seek(offset, whence)

    def seekable(self) -> bool:
        return True


class _Unpacker:
    """Walks a zip and the zips in it, within one allowance of unpacked bytes."""

    def __init__(self, file: Path) -> None:
        self.allowance = max(limits.ZIP_UNPACKED, limits.PACKING_RATIO * file.stat().st_size)

    def parts(self, stream: IO[bytes], name: str, depth: int) -> Iterator[Part]:
        with zipfile.ZipFile(_ShortReads(stream, name)) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
            found = [member for member in members if is_part(_base_name(member))]
            for member in found:
                with self._open(archive, member, name) as part:
                    yield f"{name}/{member.filename}", part
            # Beside conversations, a zip is something that the user once uploaded.
            if found or depth == limits.ZIP_DEPTH:
                return
            zips = [m for m in members if m.filename.lower().endswith(".zip") and _base_name(m)[:2] != "._"]
            for member in [m for m in zips if "conversations" in m.filename.lower()] or zips:
                # A zip is read from its end, which a compressed stream reaches only by reading it all.
                with self._open(archive, member, name) as inner, tempfile.TemporaryFile() as copy:
                    shutil.copyfileobj(inner, copy)
                    yield from self.parts(copy, f"{name}/{member.filename}", depth + 1)

    def _open(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> IO[bytes]:
        # zipfile never gives more of a member than the size that it declares.
        self.allowance -= member.file_size
        if self.allowance < 0:
            limit = f"{limits.ZIP_UNPACKED // limits.MB:,} MB or {limits.PACKING_RATIO} times its size"
            raise InputError(f"{name} unpacks past the limit of {limit}; if you trust it, unpack it yourself")
        if member.flag_bits & 1:
            raise InputError(f"{name} has a password; unpack it and import the folder")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{name} uses an unusual compression; unpack it and import the folder")
        return archive.open(member)


def _base_name(member: zipfile.ZipInfo) -> str:
    return PurePosixPath(member.filename.replace("\\", "/")).name
