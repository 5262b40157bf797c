"""Which runs can be held against the paper, and what to say of the comparison."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from hatlib.inputs import counted
from hatlib.views.references import listed
from hatpaper.running import catalog
from hatpaper.running.parameters import Parameters
from hatpaper.running.results import REDRAWN, Outcome


def published(path: Path) -> Path | None:
    """The paper's notebook of this name, if it has one."""
    return next((stored for stored in catalog.paper() if stored.name == path.name), None)


def other_parameters(
    run: Parameters, paper: Parameters, given: Mapping[str, object]
) -> dict[str, object]:
    """The values of a run that are not the paper's, whether given, injected before or edited."""
    values = run.defaults | (dict(given) or run.injected)
    other = {
        name: values[name]
        for name, default in paper.defaults.items()
        if name in values and str(values[name]) != str(default)
    }
    with suppress(ValueError):  # an edited copy may take values that the paper refuses
        if other and paper.read(other) == paper.read({}):  # as 0.55 is 11/20
            return {}
    return other


def verdict(outcomes: Sequence[Outcome]) -> list[str]:
    """A line for each result that differs, one for redrawn figures, and one for what matches."""
    differing = [each for each in outcomes if each.difference]
    changed = [each for each in differing if each.difference != REDRAWN]
    lines = [f"{each.title[0].upper()}{each.title[1:]} {each.difference}." for each in changed]
    if redrawn := [each.title for each in differing if each.difference == REDRAWN]:
        lines.append(f"Drawn differently, perhaps only in a font: {listed(redrawn)}.")
    matching = Counter(each.kind for each in outcomes if not each.difference)
    parts = [counted(matching[kind], kind) for kind in ("table", "figure") if matching[kind]]
    if matching["text"]:
        parts.append(f"the text of {counted(matching['text'], 'notebook')}")
    if parts:
        opening = "The rest is the same" if differing else "This run matches the paper"
        lines.append(f"{opening}: {listed(parts)}.")
    return lines
