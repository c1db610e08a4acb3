"""Folders on real mounts, in a mount namespace of their own. FUSE stands in for a network file system."""

import os
import subprocess
import sys

import pytest

from tests.samples import ROOT

NAMESPACE = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]


@pytest.mark.parametrize("story", ["changed", "inner", "read_only", "remote", "hung"])
def test_on_real_mounts(story, tmp_path):
    needs_fuse = story in ("remote", "hung")
    attempt = "mount -t tmpfs scratch ." + " && command -v bindfs && : <> /dev/fuse" * needs_fuse
    if subprocess.run(
        ["sh", "-c", '"$@"', "-", *NAMESPACE, "sh", "-c", attempt], cwd=tmp_path, capture_output=True
    ).returncode:
        pytest.skip("needs the right to mount in a namespace" + ", and bindfs: apt-get install bindfs" * needs_fuse)
    command = [*NAMESPACE, sys.executable, "-m", "tests.mount_stories", story, tmp_path]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
