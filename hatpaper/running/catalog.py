"""The project's notebooks. The numbered ones are the paper's sections."""

from pathlib import Path

from hatlib import folders
from hatlib.inputs import read_choice

# These write no files and do not depend on each other, so they can run side by side. The longest
# start first, or one core would be left to finish them alone.
LONGEST_FIRST = (
    "06_clue_postmortem",
    "05_beyond_five_players",
    "02_asymmetric_theorem",
    "08_other_rules",
    "01_adequate_sets",
    "03_symmetric_classes",
    "00_start_here",
    "04_complexity",
    "explorer",
    "07_certificates",
)


def sections(folder: Path | None = None) -> list[Path]:
    """The numbered notebooks in order: the paper's own, or those in a folder."""
    return sorted((folder or folders.NOTEBOOKS).glob("[0-9][0-9]_*.ipynb"))


def paper() -> list[Path]:
    """The notebooks that make the stored figures and tables."""
    return [*sections(), *folders.NOTEBOOKS.glob("explorer.ipynb")]


def companions() -> list[Path]:
    """The other notebooks that are stored with their outputs: the explorer and the handouts."""
    every = [*folders.NOTEBOOKS.glob("*.ipynb"), *folders.NOTEBOOKS.glob("handouts/*.ipynb")]
    return sorted(set(every) - set(sections()))


def find_notebook(name: str) -> Path:
    """A notebook file anywhere, or else one of ours by name."""
    path = Path(name).expanduser()
    elsewhere = path.parent.name not in ("", "notebooks", "handouts")
    if path.suffix.lower() == ".ipynb" and (path.is_file() or elsewhere):
        return path.resolve() if path.is_file() else path
    try:
        return find_section(name)
    except ValueError:
        if path.suffix.lower() == ".ipynb":
            return path  # reading it will say where it was sought
        raise


def find_section(name: str) -> Path:
    """One of our notebooks by its name, with or without its number, folder and suffix."""
    by_name = {path.stem[3:]: path for path in sections()}
    by_name |= {path.stem: path for path in companions()}
    stem = Path(name.strip()).name.lower().removesuffix(".ipynb").replace("-", "_")
    for path in by_name.values():
        if stem == path.stem or stem.zfill(2) == path.stem[:2] and stem:
            return path
    return by_name[read_choice(stem, "notebook", by_name)]
