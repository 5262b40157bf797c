import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hatlib.files import MAX_FILE_BYTES, read_text, require_writable, write_file, write_together


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_common_encodings_and_line_ends_read_alike(tmp_path, encoding):
    (path := tmp_path / "file").write_bytes("Zoë\r\nJosé\rend\n".encode(encoding))
    assert read_text(path) == "Zoë\nJosé\nend\n"


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"x" * (MAX_FILE_BYTES + 1), "5 MB"), (b"PK\x03\x04\0\0", "not a text file"), (None, "read")]
    + [(b"a\x81\x8d\xe9b", "save it as UTF-8")],
    ids=["large", "binary", "missing", "another encoding"],
)
def test_what_cannot_be_read_is_named(tmp_path, content, reason):
    if content:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(ValueError, match=reason):
        read_text(tmp_path / "file")


@pytest.mark.parametrize(
    ("trouble", "seen_as"),
    [
        (PermissionError(13, "Access is denied"), ValueError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_file_that_is_not_replaced_stays_whole(tmp_path, monkeypatch, trouble, seen_as):
    target = write_file(tmp_path / "paper.pdf", "old")

    def refuse(*_):
        raise trouble

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(seen_as):
        write_file(target, "new")
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "old")


@pytest.mark.parametrize("step", ["write_bytes", "replace"])
@pytest.mark.parametrize("old", [{}, {"sheet": b"old sheet", "key": b"old key"}])
def test_files_are_replaced_together_or_not_at_all(tmp_path, monkeypatch, step, old):
    write_together({tmp_path / name: data for name, data in old.items()})
    real = getattr(Path, step)

    def fail_at_the_key(path, given):
        if given in (b"new key", tmp_path / "key"):
            raise OSError(28, "No space left on device")
        return real(path, given)

    monkeypatch.setattr(Path, step, fail_at_the_key)
    with pytest.raises(ValueError, match="key: No space"):
        write_together({tmp_path / "sheet": b"new sheet", tmp_path / "key": b"new key"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == old


posix = pytest.mark.skipif(os.name != "posix", reason="uses links, pipes and modes")


def test_a_missing_file_names_the_folder_searched(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=re.escape(f"game.toml in {tmp_path}")):
        read_text("game.toml")


@posix
def test_saving_writes_through_a_link_and_keeps_the_mode(tmp_path):
    real = write_file(tmp_path / "elsewhere/real.csv", "old")
    real.chmod(0o640)
    (tmp_path / "link.csv").symlink_to(real)
    write_file(tmp_path / "link.csv", "new")
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o640)
    assert (tmp_path / "link.csv").samefile(real)


@posix
def test_a_link_to_a_missing_file_makes_it(tmp_path):
    (tmp_path / "link").symlink_to("real")
    write_file(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_text() == "new"


@posix
def test_a_pipe_gets_the_content_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_text)
        require_writable(pipe)
        write_file(pipe, "new")
    assert received.result() == "new" and pipe.is_fifo()


@posix
def test_a_read_only_file_is_treated_as_the_shell_treats_it(tmp_path):
    target = write_file(tmp_path / "kept", "old")
    target.chmod(0o444)
    if os.access(target, os.W_OK):  # root may
        assert write_file(target, "new").read_text() == "new"
    else:
        with pytest.raises(ValueError, match="make it writable"):
            write_file(target, "new")
        assert target.read_text() == "old"
    assert target.stat().st_mode & 0o777 == 0o444


@pytest.mark.parametrize("name", ["folder", "file/below"])
def test_a_bad_destination_is_found_before_the_work(tmp_path, name):
    (tmp_path / "folder").mkdir()
    write_file(tmp_path / "file", "old")
    with pytest.raises(ValueError, match="cannot write"):
        require_writable(tmp_path / name)
    require_writable(tmp_path / "file")
    assert (tmp_path / "file").read_text() == "old"
