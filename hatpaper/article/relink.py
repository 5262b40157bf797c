"""Link each mention and citation to its cell: `python -m hatpaper.article.relink`.

Only Markdown cells change. Running it again changes nothing, unless a target has moved.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from hatlib import folders
from hatlib.files import write_file
from hatpaper.article.bibliography import sources_address
from hatpaper.article.mentions import NAME, label_of, mentions
from hatpaper.running.catalog import sections
from hatpaper.running.notebook_file import cell_name, numbered, read_notebook

_DEFINITION = re.compile(rf"^\*\*{NAME.pattern}.*?\*\*", re.MULTILINE)
_PARTS = re.compile(
    rf"""(?P<not_prose>(?s:```.*?```|\$\$.*?\$\$)|`[^`]*`|\$[^$]*\$|</?\w[^>]*>|^\#.*
      | !\[[^]]*\]\([^)]*\) | {_DEFINITION.pattern})
      | \[(?P<words>[^][]*)\]\((?P<address>[^)]*)\)""",
    re.VERBOSE | re.MULTILINE,
)
_IN_THE_PAPER = re.compile(r"\d\d_\w+\.ipynb(#\S*)?|#cell-id=\S*")
_CITATION = re.compile(r'(#Sources|#cell-id=\S+) +(?P<keys>"[^"]*")')


def link_notebooks(folder: Path) -> tuple[dict[Path, NotebookNode], list[str]]:
    """The notebooks that change when they are linked, and what cannot be linked."""
    notebooks = {path: read_notebook(path) for path in sorted(folder.glob("*.ipynb"))}
    addresses: dict[str, str] = {}
    changed, faults = {}, []
    for path in sections(folder):
        addresses[label_of("section", int(path.name[:2]))] = path.name
        for label, cell in _definitions(notebooks[path]):
            if label in addresses:
                faults.append(f"{path.name} has a second {_spelt(label)}; renumber it")
            addresses.setdefault(label, f"{path.name}#cell-id={cell.id}")
    for path, notebook in notebooks.items():
        own = {label: f"#cell-id={cell.id}" for label, cell in _definitions(notebook)}
        sources = sources_address(notebook)
        for number, cell in numbered(notebook):
            if cell.cell_type != "markdown":
                continue
            source, dangling = linked(cell.source, addresses | own)
            source = cited(source, sources)
            place = cell_name(path, number, cell.source)
            faults += [f"{place}: the paper has no {_spelt(label)}" for label in dangling]
            if source != cell.source:
                cell.source, changed[path] = source, notebook
    return changed, faults


def linked(markdown: str, addresses: Mapping[str, str]) -> tuple[str, list[str]]:
    """The text with each mention a link, and the labels of those that lead nowhere."""
    seen, links = _as_seen(markdown)
    edits: dict[tuple[int, int], str] = {}
    dangling = []
    for start, end, label in mentions("".join(seen.values())):
        first, last = (list(seen)[index] for index in (start, end - 1))
        around = next((link for link in links if link.start() < last < link.end()), None)
        if around and not _IN_THE_PAPER.fullmatch(around["address"]):
            continue
        if label not in addresses:
            dangling.append(label)
        elif not around:
            words = markdown[first : last + 1]
            edits[first, last + 1] = f"[{words}]({addresses[label]})"
        elif around["address"].partition("#")[0] != addresses[label]:  # a heading may be meant
            edits.setdefault(around.span("address"), addresses[label])
    for (start, end), text in sorted(edits.items(), reverse=True):
        markdown = markdown[:start] + text + markdown[end:]
    return markdown, dangling


def cited(markdown: str, address: str) -> str:
    """The text with each citation, which is a link with keys, leading to `address`."""

    def readdressed(part: re.Match[str]) -> str:
        citation = _CITATION.fullmatch(part["address"] or "")
        return f"[{part['words']}]({address} {citation['keys']})" if citation else part[0]

    return _PARTS.sub(readdressed, markdown)


def _as_seen(markdown: str) -> tuple[dict[int, str], list[re.Match[str]]]:
    """The characters of the prose by their places in the source, and the links among them."""
    seen, links = dict(enumerate(markdown)), []
    for part in _PARTS.finditer(markdown):
        if part["not_prose"]:
            seen.update(dict.fromkeys(range(*part.span()), "\0"))
        else:
            links.append(part)
            for place in (part.start(), *range(part.end("words"), part.end())):
                del seen[place]
    return seen, links


def _definitions(notebook: NotebookNode) -> Iterator[tuple[str, NotebookNode]]:
    for cell in notebook.cells:
        texts = [cell.source] if cell.cell_type == "markdown" else []
        texts += [out.get("data", {}).get("text/markdown", "") for out in cell.get("outputs", ())]
        for kind, number in _DEFINITION.findall("\n".join(texts)):
            yield label_of(kind, number), cell


def _spelt(label: str) -> str:
    return label.replace("-", " ").capitalize()


def main() -> int:
    changed, faults = link_notebooks(folders.NOTEBOOKS)
    for path, notebook in changed.items():
        print(write_file(path, nbformat.writes(notebook) + "\n"))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
