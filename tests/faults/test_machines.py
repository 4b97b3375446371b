"""Machines that lack something: each is refused by name, or served another way."""

import errno
import fcntl
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from unittest import mock

import pytest
import yaml

from signoff import SignoffError, Store
from signoff.core.notes import durable_write
from signoff.core.notes.frontmatter import read_frontmatter, set_field
from signoff.core.system.git.run import Git
from tests.console.cli.commands.test_outside_edits import wait_for
from tests.console.cli.program import Program

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("module", "name", "value", "named"),
    [(sqlite3, "sqlite_version_info", (3, 36, 0), "3.37"), (sys, "platform", "win32", "Windows")],
)
def test_an_unfit_system_is_named_and_nothing_is_made(tmp_path, module, name, value, named):
    with mock.patch.object(module, name, value):
        refusal = Program(tmp_path)("init", "--json").json
        with pytest.raises(SignoffError, match=named):
            Store.init(tmp_path, actor="reviewer")
    assert refusal["error"] == "system_unsupported"
    assert named in refusal["message"]
    assert not (tmp_path / ".signoff").exists()


def test_an_old_git_is_named(tmp_path):
    (old := tmp_path / "git").write_text("#!/bin/sh\necho git version 2.30.2\n")
    old.chmod(0o755)
    with pytest.raises(SignoffError, match=r"needs git 2\.31 or later, and .* is 2\.30"):
        Git((str(old),)).output("status")


def test_a_file_system_without_the_full_sync_gets_an_fsync():
    with (
        mock.patch.object(sys, "platform", "darwin"),
        mock.patch.object(fcntl, "F_FULLFSYNC", 51, create=True),
        mock.patch.object(fcntl, "fcntl", side_effect=OSError(errno.ENOTSUP, "no")),
        mock.patch.object(os, "fsync") as fsync,
    ):
        durable_write.sync_file(7)
    fsync.assert_called_once_with(7)


def test_frontmatter_is_read_and_edited_without_libyaml(monkeypatch):
    text = "\ufeff---\r\ntitle: 计划 😀 # why\r\ntags: [a, 'b']\r\nnote: |\r\n  x\r\n---\r\nBody"
    with_libyaml = read_frontmatter(text).fields, set_field(text, "title", "Plan")
    monkeypatch.setattr(yaml, "__with_libyaml__", False)
    monkeypatch.delattr(yaml, "CBaseLoader", raising=False)
    assert (read_frontmatter(text).fields, set_field(text, "title", "Plan")) == with_libyaml
    assert with_libyaml[1] == text.replace("计划 😀", "Plan")


@pytest.mark.parametrize(
    "fault",
    [
        "echo 1 > /proc/sys/user/max_inotify_watches",
        "echo 0 > /proc/sys/user/max_inotify_instances",
        "mkdir -m 0 shut",
    ],
    ids=["no more watches", "no more handles", "an unreadable folder"],
)
def test_a_watch_that_cannot_be_set_up_says_so_and_polls(make_sample, fault):
    """The limits are those of a user namespace of its own."""
    sample = make_sample({"a/b/note": "Before.\n"})
    if not shutil.which("unshare") or subprocess.run(["unshare", "-Ur", "true"]).returncode:
        pytest.skip("no user namespaces here")
    script = f'{fault} && exec setpriv --bounding-set=-dac_override,-dac_read_search "$@"'
    watch = [sys.executable, "-m", "signoff.console.cli", "watch", "--json", "--as", "reviewer"]
    command = ["unshare", "-Ur", "sh", "-c", script, "sh", *watch]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=sample.root, **pipes) as process:
        try:
            assert b"scanned every 2 seconds" in process.stderr.readline()
            sample.write("a/b/note", "After.\n")
            wait_for(sample.reviewer.log)
        finally:
            process.terminate()
        assert [order["target"] for order in json.load(process.stdout)["orders"]] == ["a/b/note"]
