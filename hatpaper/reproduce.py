"""Running notebooks, and saving them with their figures and tables."""

import base64
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from hatlib import folders
from hatlib.files import write_together
from hatlib.views import ALL_FORMATS, MEDIA_TYPES
from hatpaper import CELL_TIME_LIMIT, NotebookFailed
from hatpaper.formats.latex.parts import table_file
from hatpaper.reading.outputs import picture_beside
from hatpaper.reading.pandoc import Unprintable
from hatpaper.running import catalog
from hatpaper.running.execute import execute
from hatpaper.running.notebook_file import cell_name, numbered, read_notebook
from hatpaper.running.parameters import Parameters, share_out
from hatpaper.running.results import Outcome, compare
from hatpaper.running.verdict import other_parameters, published

_PICTURE = re.compile(r"""(!\[[^]]*\]\(|<img\b[^>]*?\bsrc=["'])([^\s)"']+)""")


class Job(NamedTuple):
    path: Path
    parameters: dict[str, object]
    folder: Path = Path()  # below the output folder, where namesakes must be kept apart
    compare_with: Path | None = None  # the paper's notebook of this name and these parameters

    @property
    def ours(self) -> bool:
        return self.path.is_relative_to(folders.NOTEBOOKS)

    @property
    def independent(self) -> bool:
        return self.ours and self.path.stem in catalog.LONGEST_FIRST

    @property
    def saved_as(self) -> str:
        """Its path below the output folder."""
        name = self.path.relative_to(folders.NOTEBOOKS) if self.ours else self.path.name
        return (self.folder / "notebooks" / name).as_posix()


class Run(NamedTuple):
    files: dict[str, bytes]  # the notebook, its figures and its tables, below the output folder
    outcomes: list[Outcome]  # of the comparison with the paper, if there is one


def plan(names: Sequence[str], given: Mapping[str, str]) -> list[Job]:
    """Each notebook with its share of the parameters, all checked. Others follow ours, as named."""
    paths = list(dict.fromkeys(map(catalog.find_notebook, names))) or catalog.paper()
    jobs = [Job(path, {}) for path in paths]
    namesakes = len({job.saved_as for job in jobs}) < len(jobs)
    if namesakes:
        parents = [path.absolute().parent for path in paths]
        top = os.path.commonpath(parents)
        jobs = [Job(path, {}, at.relative_to(top)) for path, at in zip(paths, parents, strict=True)]
    readable = {}
    for at, path in enumerate(paths):
        try:
            readable[at] = Parameters(path)
        except ValueError:
            if not namesakes:  # one of a class's submissions fails alone, when its turn comes
                raise
    shares = share_out(given, list(readable.values()))
    for (at, own), share in zip(readable.items(), shares, strict=True):
        stored = published(own.path)
        if stored and other_parameters(own, Parameters(stored), share):
            stored = None
        jobs[at] = jobs[at]._replace(parameters=share, compare_with=stored)
    ours = sorted((job for job in jobs if job.independent), key=lambda job: job.path)
    return ours + [job for job in jobs if not job.independent]


def run(job: Job, cell_time_limit: int = CELL_TIME_LIMIT) -> Run:
    notebook = execute(
        job.path,
        job.parameters,
        notebook=Parameters(job.path).notebook,  # which refuses one that the plan could not read
        environment={ALL_FORMATS: "1"},
        cell_time_limit=cell_time_limit,
    )
    files: dict[str, bytes] = {}
    for number, cell in numbered(notebook):
        place = cell_name(job.path, number, cell.source)
        try:
            for output in cell.get("outputs", ()):
                for name, content in (*_figure_files(output), *_table_files(output)):
                    add(files, {(job.folder / name).as_posix(): content}, place)
        except Unprintable as error:
            raise NotebookFailed(f"{place}: {error}") from None
        if cell.cell_type == "markdown" and not job.ours:
            _attach_pictures(cell, job.path.parent)
    files[job.saved_as] = (nbformat.writes(notebook) + "\n").encode()
    if not job.compare_with:
        return Run(files, [])
    return Run(files, compare(notebook, read_notebook(job.compare_with), job.path.stem))


def add(files: dict[str, bytes], more: Mapping[str, bytes], source: str) -> None:
    """Add files, unless one would replace another, as Wins replaces wins on macOS and Windows."""
    taken = {name.casefold(): content for name, content in files.items()}
    for name, content in more.items():
        if taken.get(name.casefold(), content) != content:
            raise NotebookFailed(
                f"{source} would save {name} over an earlier output of that name; "
                "give one of the two another name"
            )
    files.update(more)


def save(files: Mapping[str, bytes], folder: Path) -> None:
    write_together({folder / name: content for name, content in files.items()})


def _figure_files(output: NotebookNode) -> Iterator[tuple[str, bytes]]:
    if about := output.get("metadata", {}).get("figure"):
        stem = f"figures/{about['name']}"
        yield f"{stem}.svg", output.data[MEDIA_TYPES["svg"]].encode()
        for kind in "pdf", "png":  # these only rode along, and the notebook keeps the SVG
            yield f"{stem}.{kind}", base64.b64decode(output.data.pop(MEDIA_TYPES[kind]))


def _table_files(output: NotebookNode) -> Iterator[tuple[str, bytes]]:
    for about in output.get("metadata", {}).get("tables", ()):
        yield f"tables/{about['name']}.csv", about["csv"].encode()
        yield f"tables/{about['name']}.tex", table_file(about).encode()


def _attach_pictures(cell: NotebookNode, folder: Path) -> None:
    """The saved notebook leaves its folder, so the pictures that lie there go inside it."""

    def attach(match: re.Match[str]) -> str:
        if not (picture := picture_beside(match[2], folder)):
            return match[0]
        name = re.sub(r"[^\w.-]", "_", unquote(match[2]))
        cell["attachments"] = {**cell.get("attachments", {}), name: picture}
        return f"{match[1]}attachment:{name}"

    cell.source = _PICTURE.sub(attach, cell.source)
