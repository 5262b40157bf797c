import zipfile
from io import BytesIO

import pytest

from hatpaper.reading.pandoc import pandoc, pandoc_bytes
from tests.hatpaper.reading.test_ordinary_notebooks import read


@pytest.mark.parametrize("folder", [".pandoc", ".local/share/pandoc", "AppData/pandoc"])
def test_the_users_own_pandoc_folder_changes_nothing(folder, tmp_path, monkeypatch):
    def written():
        blocks = read("# Title\n\nSome *text*.")
        return pandoc_bytes(blocks, "--to=docx"), pandoc(blocks, "--to=latex", "--standalone")

    before = written()
    (own := tmp_path / folder / "templates").mkdir(parents=True)
    (own / "default.latex").write_text("Mine")
    (own / "default.openxml").write_text("Mine")
    (own.parent / "init.lua").write_text("pandoc.read = nil")
    theirs = zipfile.ZipFile(BytesIO(before[0]))
    with zipfile.ZipFile(own.parent / "reference.docx", "w") as mine:
        for name in theirs.namelist():
            mine.writestr(name, theirs.read(name).replace(b'w:val="24"', b'w:val="48"'))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("APPDATA", str(tmp_path / "AppData"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    assert written() == before
