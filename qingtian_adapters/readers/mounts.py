"""What Linux says about the file system under an open folder."""

import re

from attrs import frozen

MOUNT_TABLE = "/proc/self/mountinfo"
_LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay", "vfat", "exfat"}


@frozen
class Mount:
    type: str
    source: str

    @property
    def is_local(self) -> bool:
        """Whether every change passes through this kernel. A type that we do not know is not trusted."""
        return self.type in _LOCAL


def mount_of(descriptor: int) -> Mount | None:
    """None where the system does not say."""
    try:
        with open(f"/proc/self/fdinfo/{descriptor}", "rb") as info, open(MOUNT_TABLE, "rb") as table:
            wanted = re.findall(rb"mnt_id:\s*([0-9]+)", info.read())
            line = next((line for line in table if line.split(b" ", 1)[0] in wanted), None)
    except FileNotFoundError:
        return None
    if line is None:
        return None
    kind, source = line.partition(b" - ")[2].decode(errors="replace").split(" ")[:2]
    return Mount(kind, re.sub(r"\\([0-7]{3})", lambda escape: chr(int(escape[1], 8)), source))
