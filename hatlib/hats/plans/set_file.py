"""Reading a losing set as covering codes are published: in digits, in numbers, or as JSON."""

import json
import re

from hatlib.hats.cube import Cube
from hatlib.hats.matrix import DecisionMatrix
from hatlib.hats.plans.cells import plain
from hatlib.inputs import listing, quote

_JSON_KEYS = "set", "adequate_set", "losing_set"
_GAPS = re.compile(r"""[\s,;|{}()\[\]"'`=]+""")
_BRACKETED = re.compile(r"[\[({]([\d\s,;]+)[\])}]")
_NEITHER = (
    "no header row lists every sight once, as in player,WW,WB,BW,BB or player,00,01,10,11; "
    "the rows must be players, with commas, semicolons or tabs between their cells; "
    "two players need the heading player; a losing set has only bit strings or numbers"
)


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*\{\s*"\D', text))


def read_set(text: str, players: int | None, colours: int | None) -> DecisionMatrix:
    """The strategy that loses on the listed set."""
    if is_json(text):
        stored = json.loads(text)
        members = next((stored[key] for key in _JSON_KEYS if key in stored), None)
        if not isinstance(members, list) or not members:
            raise ValueError('its JSON has no list of configurations; give one under "set"')
        text, players = json.dumps(members), players or stored.get("players")
        if isinstance(stored.get("colours"), int):
            colours = colours or stored["colours"]
    words, colours = _listed(text), colours or 2
    needed = int(max("".join(words))) + 1  # colours, if each digit is a hat
    in_digits = f"if each digit is a hat, add --colours {needed}"
    if needed > colours and any(re.match("0.", word) for word in words):
        raise ValueError(f"{in_digits}; if the members are numbers, drop their leading zeros")
    team = players or _fewest_players(words, colours, needed <= colours)
    try:
        cube = Cube.read(team, colours)
        if not players and len(set(words)) == cube.size:
            raise ValueError("it holds every configuration, so it may be for more players")
        return DecisionMatrix.from_set(cube, words)
    except ValueError as error:
        mend = in_digits if colours < needed < 10 else "--players and --colours say otherwise"
        raise ValueError(
            f"with no header, it is read as a losing set for {Cube(team, colours)} ({mend}), "
            f"but {error}"
        ) from None


def _listed(text: str) -> list[str]:
    """The members, below any title."""
    if not text.strip():
        raise ValueError("it is empty; type a header, such as player,WW,WB,BW,BB, and the rows")
    text = re.sub(r"(?m)#.*|^\w+ *= *(?=[{\[])", "", text)  # a comment, or the C = of C = {0, 7}
    lines = [list(map(_as_digits, _GAPS.sub(" ", line).split())) for line in text.split("\n")]
    are_numbers = [bool(line) and all(map(_is_number, line)) for line in lines]
    first = are_numbers.index(True) if any(are_numbers) else len(lines)
    rows = [line for line in lines[first:] if line]
    if 2 * sum(are_numbers) <= len(rows):
        raise ValueError(_NEITHER)
    if slips := [
        f"row {number} holds {quote(word)}"
        for number, line in enumerate(lines[first:], first + 1)
        for word in line
        if not _is_number(word)
    ]:
        raise ValueError(
            f"it has no header, and {listing(slips)}; a losing set has only bit strings "
            "or numbers, and a comment starts with #"
        )
    words = [word for row in rows for word in row]
    if len(set(words)) == len(words) or all(len(row) == 1 for row in rows):
        return words
    # Numbers that repeat are the spaced digits of words, each in brackets or on a line of its own.
    bracketed = [re.findall(r"\d+", inside) for inside in _BRACKETED.findall(text)]
    if len(bracketed) > 1 and sum(map(len, bracketed)) == len(words):
        rows = bracketed
    if len(set(map(len, rows))) > 1 or max(map(len, words)) > 1:
        raise ValueError(f"{_NEITHER}, each once")
    return list(map("".join, rows))


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdecimal()


def _as_digits(word: str) -> str:
    """6.0 and 6.0e+00, as numpy saves them, are 6."""
    return plain(word) if "." in word or "+" in word else word


def _fewest_players(words: list[str], colours: int, are_hats: bool) -> int:
    """Unless it is a whole smaller cube, an adequate set has a member that needs every digit."""
    if are_hats:
        return max(map(len, words))
    highest = max(int(word[:20]) for word in words)
    return next(players for players in range(1, 99) if colours**players > highest)
