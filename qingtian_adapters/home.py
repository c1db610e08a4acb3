"""Where Qingtian keeps its own files, and how it writes them: whole, and for the owner alone."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Generic, Self, TypeVar

from attrs import frozen

T = TypeVar("T")


@frozen
class Home:
    settings: Path
    state: Path
    index: Path

    @classmethod
    def find(cls) -> Self:
        if named := os.environ.get("QINGTIAN_HOME"):
            folder = Path(os.path.abspath(os.path.expanduser(named)))
            return cls(folder, folder, folder / "index")
        from platformdirs import PlatformDirs

        usual = PlatformDirs("qingtian", appauthor=False)
        return cls(usual.user_config_path, usual.user_state_path, usual.user_cache_path)

    @property
    def config(self) -> Path:
        return self.settings / "config.toml"

    @property
    def credentials(self) -> Path:
        return self.settings / "credentials.json"

    @property
    def passwords(self) -> Path:
        return self.settings / "passwords.json"

    @property
    def audit_log(self) -> Path:
        return self.state / "audit.jsonl"


def make_private_folder(folder: Path) -> None:
    for missing in reversed([each for each in (folder, *folder.parents) if not each.is_dir()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def write_private(path: Path, data: bytes, *, replace: bool = True) -> None:
    """Readers see the old file or the new one, never a part. Without `replace`, the first writer wins."""
    path = Path(os.path.realpath(path))  # A dotfiles manager may have made it a link.
    make_private_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        (os.replace if replace else os.link)(draft, path)
    except FileExistsError:
        return
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def cause(error: OSError) -> str:
    """The system's words for an error, without the path that its own message carries."""
    return error.strerror or type(error).__name__


class LiveFile(Generic[T]):
    """A small file that is read on every use, so that an edit bites at once, and parsed only if it differs."""

    def __init__(self, path: Path, parse: Callable[[bytes], T]) -> None:
        self._path = path
        self._parse = parse
        self._last: tuple[bytes, T] | None = None

    def read(self) -> T:
        with open(self._path, "rb", buffering=0) as file:
            data = file.readall()
        last = self._last
        if last is None or last[0] != data:
            last = self._last = data, self._parse(data)
        return last[1]
