"""Reaches a store link by link, and gathers evidence on who could write to it. It reads no record."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing

from attrs import frozen

from qingtian_adapters.agents.recognition import is_an_archive
from qingtian_adapters.config import StoreConfig
from qingtian_adapters.doctor.findings import Check, Proof, ReadOnly, failed, passed
from qingtian_adapters.locations import on_disk
from qingtian_adapters.passwords import Passwords
from qingtian_adapters.readers.deadline import Errand
from qingtian_adapters.readers.folder import root_fault
from qingtian_adapters.readers.mounts import ROOT, mount_at
from qingtian_adapters.smb_address import SmbAddress, smb_address
from qingtian_core import Code, Fault
from qingtian_core.masking import mask_name

Findings = Iterator[tuple[str, str | tuple[Proof, str]]]
"""A link that holds with its evidence, or a level of read-only with its proof."""

_SHARE_LINKS, _FOLDER_LINKS = ("name", "port", "login", "share"), ("folder", "mount")
# Write, append, write extended attributes, delete from a folder, write attributes. Samba sets the generic
# bits for deleting and for changing permissions even on a read-only share, so they prove nothing.
_WRITE_RIGHTS = 0x2 | 0x4 | 0x10 | 0x40 | 0x100
_OUR_PART = "Its reader has no way to write, and opens only existing files, with read access alone."
_NOT_REACHED = "The store was not reached."


@frozen
class Probe:
    checks: list[Check]
    read_only: list[ReadOnly]


def probe(store: StoreConfig, passwords: Passwords, seconds: float) -> Probe:
    address = smb_address(store.location)
    links = _SHARE_LINKS if address else _FOLDER_LINKS
    checks: list[Check] = []
    levels = {
        "qingtian": (Proof.YES, _OUR_PART),
        "account": (Proof.UNKNOWN, _NOT_REACHED),
        "mount": (Proof.UNKNOWN, "The share is read directly, so there is no mount." if address else _NOT_REACHED),
    }
    try:
        with ExitStack() as closers:
            findings = _share(address, passwords, closers) if address else _folder(store)
            for name, finding in Errand(lambda: findings).results(lambda: seconds):
                if isinstance(finding, str):
                    checks.append(passed(name, store.name, mask_name(finding)))
                else:
                    levels[name] = finding
    except Fault as fault:
        if len(checks) < len(links):
            checks.append(failed(links[len(checks)], store.name, fault.problem))
    return Probe(checks, [ReadOnly(level, store.name, *finding) for level, finding in levels.items()])


def _share(address: SmbAddress, passwords: Passwords, closers: ExitStack) -> Findings:
    from qingtian_adapters.readers.smb.share import Share

    share = closers.enter_context(closing(Share(address)))

    def findings() -> Findings:
        yield from share.connect(lambda: passwords.of(address.account))
        rights = share.rights()
        if rights & _WRITE_RIGHTS:
            step = "A folder's own permissions may still forbid it. Make the share read-only for this account."
            yield "account", (Proof.NO, f"The share grants it rights {rights:#x}, which include writing. {step}")
        elif rights:
            yield "account", (Proof.YES, f"The share grants it rights {rights:#x}, with no right to write or create.")
        else:
            yield "account", (Proof.UNKNOWN, "The server does not say what rights it grants.")

    return findings()


def _folder(store: StoreConfig) -> Findings:
    root = on_disk(os.path.dirname(store.location) if is_an_archive(store.location) else store.location)
    try:
        mount, flags = mount_at(root), os.statvfs(root).f_flag
    except OSError as error:
        raise root_fault(error) from error
    yield "folder", store.location
    if mount and store.mounts.get(ROOT, str(mount)) != str(mount):
        step = "Mount that again, or accept the change by adding the folder again with `qt store add`."
        raise Fault(Code.MOUNT_CHANGED, f"It is on {mount}, but was added on {mask_name(store.mounts[ROOT])}. {step}")
    yield "mount", str(mount or "The system does not say which it is, so a change would not be noticed.")

    if flags & os.ST_RDONLY:
        yield "mount", (Proof.YES, "It is mounted with the flag ro.")
    else:
        yield "mount", (Proof.NO, "It is mounted with the flag rw. To change that, mount it with ro.")
    if not (mount and mount.is_local):
        yield (
            "account",
            (Proof.UNKNOWN, "A mount does not show the account's rights on the server. An smb:// store does."),
        )
    elif os.access(root, os.W_OK):
        yield "account", (Proof.NO, "The folder's permissions let this user write. To change that, use another user.")
    else:
        yield "account", (Proof.UNKNOWN, "This user cannot write to the folder. The files in it were not checked.")
