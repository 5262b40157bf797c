"""What a plotting call returns when it happens to be a cell's last line. It says nothing."""

import re
from collections.abc import Mapping
from typing import Any

_QUOTED = r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
_ARTIST = re.compile(
    rf"""<(?:matplotlib|mpl_toolkits|seaborn)\.[\w.]+(?:[ ]object)?(?:[ ]at[ ]0x\w+)?>
      | <\w*Axes(?:3D|Subplot)?:(?:{_QUOTED}|[^'">])*>
      | <\w+Container[ ]object[ ]of[ ]\d+[ ]artists>""",
    re.VERBOSE,
)
_LABEL = re.compile(rf"Text\([^,=()]+, [^,=()]+, {_QUOTED}\)")  # as Text(0.5, 1.0, 'A title')
_CONTAINERS = re.compile(r"(?:[][(){},\s]|array|dtype=object|'[a-z]+':)*")


def is_left_by_plotting(output: Mapping[str, Any], cell: Mapping[str, Any]) -> bool:
    """Whether an output shows matplotlib's objects, and nothing else.

    Any class might show itself as a label does, so that counts only in a cell that draws.
    """
    if output["output_type"] != "execute_result" or set(output["data"]) != {"text/plain"}:
        return False
    text = output["data"]["text/plain"]
    rest = _ARTIST.sub("", text)
    kinds = [kind for each in cell["outputs"] for kind in each.get("data", ())]
    if any(kind.startswith("image/") for kind in kinds):
        rest = _LABEL.sub("", rest)
    return rest != text and bool(_CONTAINERS.fullmatch(rest))
