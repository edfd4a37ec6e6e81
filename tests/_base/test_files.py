import os

import pytest

from ifkit._base.files import exclusive, replacing, set_aside


def write(path, text):
    with replacing(path) as draft:
        draft.write_text(text)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    write(path := tmp_path / "new" / "a.txt", "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("ha")
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in path.parent.iterdir()] == [
        ("a.txt", "old")
    ]


def test_links_and_permissions_are_kept(tmp_path):
    (private := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(private)
    write(link, "new")
    assert link.is_symlink()
    assert (private.read_text(), private.stat().st_mode & 0o777) == ("new", 0o600)


def test_what_cannot_be_written_is_named(tmp_path, monkeypatch):
    (file := tmp_path / "file").write_text("mine")
    with pytest.raises(PermissionError, match="not a file"):
        write(tmp_path, "")
    with pytest.raises(OSError, match=f"cannot write in {file}"):
        write(file / "a.txt", "")
    monkeypatch.setattr(os, "access", lambda *args: False)  # chmod cannot stop root
    with pytest.raises(PermissionError, match="read-only"):
        write(file, "")
    assert file.read_text() == "mine"


def test_a_file_has_one_writer_by_any_name(tmp_path):
    (link := tmp_path / "link").symlink_to(path := tmp_path / "a.csv")
    with exclusive(path), pytest.raises(OSError, match="another"), exclusive(link):
        pass
    with exclusive(link):
        write(link, "free again")


def test_setting_aside_never_overwrites(tmp_path):
    for text in "ab":
        write(tmp_path / "a.csv", text)
        set_aside(tmp_path / "a.csv")
    kept = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert kept == {"a.old1.csv": "a", "a.old2.csv": "b"}
