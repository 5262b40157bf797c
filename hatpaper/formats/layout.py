"""Choices of layout that several formats make alike."""

from collections.abc import Sequence

from hatpaper.reading.tree import Node, role

_LED_INTO = {"lines", "ruled", "beside", "picture", "key", "table", "solution"}


def is_led_into(block: Node) -> bool:
    """Whether the paragraph before this block introduces it, and so belongs on its page."""
    return block.kind == "Table" or role(block) in _LED_INTO


def column_widths(least: Sequence[float], wishes: Sequence[float], room: float) -> list[float]:
    """Each column has its least width, and they share the rest of the room by what they lack."""
    lacks = [max(wish - low, 0) for low, wish in zip(least, wishes, strict=True)]
    spare = max(room - sum(least), 0)
    if sum(lacks) > spare:
        lacks = [lack * spare / sum(lacks) for lack in lacks]
    return [low + lack for low, lack in zip(least, lacks, strict=True)]
