"""A handout notebook, run once for all its variants and printed as a sheet and a key."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatlib.folders import NOTEBOOKS
from hatlib.inputs import quote, read_choice, read_whole
from hatpaper import NotebookFailed
from hatpaper.classroom import doubts
from hatpaper.classroom.answers.marked import ANSWERS, KEY, shows
from hatpaper.classroom.answers.marks import mark
from hatpaper.classroom.filling import read_words
from hatpaper.classroom.notebooks import is_text, notebooks
from hatpaper.classroom.runs import Run, run_twice
from hatpaper.classroom.variant import Variant
from hatpaper.formats.pdf.handout import PdfFile, set_pages
from hatpaper.formats.printing import Printing, frame
from hatpaper.formats.word.handout import WordFile
from hatpaper.reading.cells import Cell
from hatpaper.reading.pandoc import Unprintable
from hatpaper.reading.tree import Node, attributes, div, node, words
from hatpaper.running.notebook_file import numbered, tags
from hatpaper.running.parameters import Parameters

_SEEDS = 2**64  # variant k has seed + (k - 1) * _SEEDS, so no two seeds share a variant
_FILES: dict[str, type[PdfFile | WordFile]] = {"pdf": PdfFile, "docx": WordFile}


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted((NOTEBOOKS / "handouts").glob("*.ipynb"))}


def find(name: str) -> Path:
    """The notebook of a built-in handout, or a teacher's own file."""
    if name.lower().endswith(".ipynb"):
        return Path(name)
    known = built_in()
    return known[read_choice(name, "handout", known)]


def check_printing(printing: Printing) -> None:
    """Refuse a bad font, or a title that the fonts cannot set, before a kernel starts."""
    title = printing.title if "pdf" in printing.formats else ""
    if printing.font or title:
        try:
            set_pages(printing, frame({}, title, False, None, ""), [])
        except Unprintable as error:
            raise ValueError(f"--title: {error}") from None


def _finish(jobs: list[Future[None]]) -> None:
    for job in jobs:
        job.result()


class Handout:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.parameters = Parameters(path)
        self._notebook = self.parameters.notebook
        self.about: Mapping[str, Any] = self._notebook.metadata.get("handout", {})
        self._words = read_words(self._notebook.cells, path)
        self.answer_cells = 0  # how many went to the key, whole or in part, when it last ran

    @property
    def title(self) -> str:
        """Of a built-in handout, whose first line it is."""
        return str(self._notebook.cells[0].source.splitlines()[0].lstrip("# "))

    @property
    def formats(self) -> list[str]:
        """Those that are written when none is asked for."""
        return list(self.about.get("formats", ["pdf"]))

    def describe(self) -> str:
        defaults = "; ".join(
            f"{name} = {value}" for name, value in self.parameters.read({}).items()
        )
        facts = f"ages {self.about.get('ages')}, {self.about.get('minutes')} minutes"
        return f"{self.path.stem} ({defaults})\n    {self.title}: {facts}"

    def check(self, parameters: Mapping[str, object], variants: int = 1) -> dict[str, Any]:
        """The values to hand to the notebook. No kernel is needed to refuse a bad one."""
        given = dict(parameters)
        if variants > 1:
            given.setdefault("seed", self.parameters.defaults.get("seed", 0))
        if "seed" in given:
            given["seed"] = read_whole(given["seed"], "seed", 0, _SEEDS - 1)
        self.parameters.read(given)  # an edited default is checked too
        return self.parameters.to_inject(given)

    def file_names(self, printing: Printing) -> list[str]:
        stem = printing.name or self.path.stem
        if stem.lower().endswith("-key"):
            raise ValueError(
                f"{quote(stem)} would name the pupils' sheet as a key, and overwrite the key of "
                f"{stem[:-4]}; give a --name that does not end in -key"
            )
        if "ipynb" in printing.formats and printing.variants > 1:
            raise ValueError("a notebook holds one variant; write each with its --seed and --name")
        return [f"{stem}{side}.{kind}" for kind in printing.formats for side in ("", "-key")]

    def files(self, parameters: Mapping[str, object], printing: Printing) -> dict[str, bytes]:
        """The pupils' sheet and the key in each format, by file name."""
        values = self.check(parameters, printing.variants)
        later = ({"seed": values["seed"] + k * _SEEDS} for k in range(1, printing.variants))
        settings = [values, *(values | seed for seed in later)]
        variants = self.run_each(settings, printing.formats)
        try:
            contents = self.bind(variants, values, printing)
        except Unprintable as error:  # in the title or the table of words
            raise ValueError(f"{self.path.name}: {error}") from None
        return dict(zip(self.file_names(printing), contents, strict=True))

    def run_each(
        self, settings: list[dict[str, Any]], formats: Collection[str] = ("pdf",)
    ) -> Iterator[Variant]:
        """A variant for each set of values: one at a time, since a variant's tree is large."""
        renumber, earlier = bool(self.about.get("renumber")), dict[str, Cell]()
        for run in self._runs(settings, formats):
            self.answer_cells = sum(
                shows(cell, *ANSWERS) or (KEY in tags(cell) and at not in run.differing)
                for at, (_, cell) in enumerate(run.cells)
            )
            yield Variant(run.cells, run.unsolved, self.path, renumber, earlier)

    def _runs(self, settings: list[dict[str, Any]], formats: Collection[str]) -> list[Run]:
        """The runs, or else one refusal with every cell in doubt, as soon as all are known."""
        kept = [each for each in numbered(self._notebook) if "words" not in tags(each[1])]
        cells = mark(kept, self.path)
        delivery = doubts.Delivery(
            paper=any(kind in _FILES for kind in formats),
            text="ipynb" in formats and is_text(cells),
            code="ipynb" in formats and not is_text(cells),
            folds_code=bool(self.about),
        )
        found = doubts.before_run(cells, delivery)
        if not doubts.run_may_add(cells):
            doubts.refuse(found, cells, self.path)
        try:
            runs = run_twice(cells, settings, self.path, self._words)
        except NotebookFailed:
            doubts.refuse(found, cells, self.path)
            raise
        for index, run in enumerate(runs):
            runs[index], more = doubts.after_run(run, self.path, delivery)
            found = more | found
        doubts.refuse(found, cells, self.path)
        return runs

    def bind(
        self, variants: Iterable[Variant], values: Mapping[str, object], printing: Printing
    ) -> list[bytes]:
        """The files of `printing.variants` variants, in the order of `file_names`."""
        kinds = [kind for kind in printing.formats if kind in _FILES]
        sheets, keys = ([_FILES[kind](printing) for kind in kinds] for _ in range(2))
        on_sheet, on_key = self._footers(values)
        contents, short_answers, setting = {}, [], list[Future[None]]()
        with ThreadPoolExecutor() as pool:  # one variant is typeset while the next is read
            for number, variant in enumerate(variants, 1):
                if "ipynb" in printing.formats:
                    about = frame(self._words, printing.title, True, None, "")
                    contents["ipynb"] = notebooks(variant, self._words, about)
                if not kinds:
                    break
                for_pupils, for_teacher = variant.sheet(), variant.key(number == 1)
                short_answers.append(variant.short_answers())
                title = printing.title or variant.title or self._words.get("handout", "Handout")
                shown = number if printing.variants > 1 else None
                as_sheet = frame(self._words, title, False, shown, on_sheet)
                as_key = frame(self._words, title, True, shown, on_key)
                _finish(setting)
                setting = [pool.submit(sheet.add, as_sheet, for_pupils) for sheet in sheets]
                setting += [pool.submit(key.add, as_key, for_teacher) for key in keys]
            _finish(setting)
        if printing.variants > 1 and any(short_answers):
            overview = [Cell("the short answers", [], "", self._overview(short_answers))]
            for key in keys:
                key.add(frame(self._words, title, True, None, on_key), overview, first=True)
        for kind, sheet, key in zip(kinds, sheets, keys, strict=True):
            contents[kind] = [sheet.content(), key.content()]
        return [content for kind in printing.formats for content in contents[kind]]

    def _footers(self, values: Mapping[str, object]) -> tuple[str, str]:
        """The key says how to print it again. The sheet has just the seed: the rest may tell."""
        read = self.parameters.read(values)
        stated = {
            name: f"{self._words.get(name, name)} = {self._words.get(str(value), value)}"
            for name, value in read.items()
            if name == "seed" or name in self.parameters.checked
        }
        return stated.get("seed", ""), "; ".join(stated.values())

    def _overview(self, answers: list[dict[int, list[Node]]]) -> list[Node]:
        """A table with a row for each variant and a column for each question."""

        def text(content: object) -> list[Node]:
            return [node("Plain", words(str(content)))]

        def row(cells: list[list[Node]]) -> list[object]:
            return [attributes(), [[attributes(), node("AlignDefault"), 1, 1, c] for c in cells]]

        questions = sorted({question for each in answers for question in each})
        corner = self._words.get("variant", "Variant")
        head = row([text(corner), *(text(question or "") for question in questions)])
        body = [
            row([text(number), *(each.get(question, []) for question in questions)])
            for number, each in enumerate(answers, 1)
        ]
        columns = [[node("AlignCenter"), node("ColWidthDefault")]] * (len(questions) + 1)
        parts = [attributes(), [head]], [[attributes(), 0, [], body]], [attributes(), []]
        heading = words(self._words.get("short answers", "Short answers, by question"))
        table = node("Table", attributes(), [None, []], columns, *parts)
        return [node("Header", 2, attributes(), heading), div("ruled", [table])]
