"""What Linux says about the file systems under a folder."""

import os
import re

from attrs import frozen

from qingtian_adapters.locations import as_text, on_disk
from qingtian_adapters.readers.beneath import FOLDER
from qingtian_core.masking import mask_name
from qingtian_core.records.filing import is_ignored

MOUNT_TABLE = "/proc/self/mountinfo"
ROOT = "."
_LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay", "vfat", "exfat"}


@frozen
class Mount:
    """Not the device number, which a reboot changes."""

    type: str
    source: str

    def __str__(self) -> str:
        return mask_name(f"{self.type} {self.source}")

    @property
    def is_local(self) -> bool:
        """Whether every change passes through this kernel. A type that we do not know is not trusted."""
        return self.type in _LOCAL


def mount_of(descriptor: int) -> Mount | None:
    """None where the system does not say."""
    table = _table()
    if not table:
        return None
    with open(f"/proc/self/fdinfo/{descriptor}", "rb") as info:
        wanted = re.findall(rb"mnt_id:\s*([0-9]+)", info.read())
    return next((mount for number, _, mount in table if number in wanted), None)


def mount_at(folder: bytes) -> Mount | None:
    descriptor = os.open(folder, FOLDER)
    try:
        return mount_of(descriptor)
    finally:
        os.close(descriptor)


def mounts_under(location: str) -> dict[str, str]:
    """The mount that a store is on, and any inside it, by their paths from its root."""
    root = os.path.join(os.path.realpath(on_disk(location)), b"")
    inside = {as_text(point[len(root) :]): mount for _, point, mount in _table() if point.startswith(root)}
    mounts = {ROOT: mount_at(root)} | {path: mount for path, mount in inside.items() if path and _is_listed(path)}
    return {path: str(mount) for path, mount in mounts.items() if mount and mount.type != "autofs"}


def _is_listed(path: str) -> bool:
    folders = [path[:at] for at, character in enumerate(path + "/") if character == "/"]
    return mask_name(path) == path and not any(is_ignored(folder, folder=True) for folder in folders)


def _table() -> list[tuple[bytes, bytes, Mount]]:
    """Each mount's number and mount point."""
    if not os.path.exists(MOUNT_TABLE):
        return []
    with open(MOUNT_TABLE, "rb") as table:
        rows = [(line.split(b" "), line.partition(b" - ")[2].split(b" ")) for line in table]
    return [(head[0], _plain(head[4]), Mount(as_text(tail[0]), as_text(_plain(tail[1])))) for head, tail in rows]


def _plain(field: bytes) -> bytes:
    return re.sub(rb"\\([0-3][0-7]{2})", lambda escape: bytes([int(escape[1], 8)]), field)
