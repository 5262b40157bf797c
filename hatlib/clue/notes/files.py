"""Clue logs as TOML or JSON files."""

import json
import re
import tomllib
from collections import Counter
from dataclasses import asdict
from typing import Any

from hatlib.clue.notes.checks import MOST_TURNS
from hatlib.clue.notes.names import Keys
from hatlib.clue.records import Accusation, Leaving, Notes, Reveal, Suggestion, Turn
from hatlib.clue.rules import MOST_CARDS
from hatlib.folders import DATA
from hatlib.inputs import quote

FORMAT = 1

_LOG_KEYS = Keys(
    {
        "format": "the version of the format",
        "me": "your name",
        "hand": "your own cards",
        "players": "who plays",
        "deck": "all the cards",
        "hidden": "how many cards are hidden",
        "turn": "one turn of the game",
    }
)
_TURN_KEYS = Keys(
    {
        "asker": "who put the question",
        "accusation": "who accused, rightly or wrongly",
        "reveals": "who was seen to hold the cards",
        "leaves": "whose whole hand the cards are",
        "cards": "the cards that the turn is about",
        "passed": "who had none of the cards",
        "refuter": "who showed a card",
        "shown": "the card that you saw",
        "right": "whether the accusation was right",
    },
    # Never offered as a hint: it is also the nearest key to right_accusation.
    unadvertised=["wrong_accusation"],
)
# Each kind of turn, and the keys that it may have besides its own and cards.
_KINDS = {
    "asker": ("passed", "refuter", "shown"),
    "accusation": ("right",),
    "wrong_accusation": (),
    "reveals": (),
    "leaves": (),
}
_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
_LONG_STRING = r'"{3}(?:[^"\\]++|\\[\s\S]|"(?!""))*+"*' + r"|'{3}(?:[^']++|'(?!''))*+'*"
_STRING_OR_COMMENT = re.compile(rf"{_LONG_STRING}|{_STRING}|'[^'\n]*+'?|#.*")
_NOT_JSON = re.compile(f"({_STRING})" + r"|//.*|#.*|,(?=\s*+[\]}])")  # comments and last commas
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_WORD_PROCESSOR = str.maketrans("“”„‘’\xa0", '"""\'\' ')
# Keys that TOML would refuse or take apart: Zoë = 6, Mrs. White = 6, players.Mrs.White = 6.
_TABLE = r"(?P<table>[ \t]*+(?i:(?:players|deck|hidden|turn)[ \t]*+\.[ \t]*+)?+)"
_NOT_PLAIN = r"(?![A-Za-z0-9_-]++[ \t]*+=)"
_UNQUOTED_NAMES = (
    re.compile(rf"^{_TABLE}{_NOT_PLAIN}(?P<name>\w[^\"#=\[{{\n]*+)=", re.MULTILINE),
    re.compile(  # between braces
        rf"{_STRING_OR_COMMENT.pattern}"
        rf"|(?<=[{{,]){_TABLE}{_NOT_PLAIN}(?P<name>\w[^\"#=\[\]{{}},\n]*+)="
    ),
)


def _parse(text: str) -> object:
    """Parse, forgiving what people type or paste that the formats forbid."""
    text = _CODE_FENCE.sub("", re.sub(r"[ \t]{100,}", " ", text))  # tomllib crawls over blanks
    is_json = bool(re.match(r"(?:\s|//.*|#.*)*+\{", text))
    statements = re.sub(r"#.*", "", text)
    if not is_json and statements.strip() and not re.search(r"=|^\s*\[+\w+\]", statements, re.M):
        raise ValueError(
            "a log is a TOML or JSON file, and this is neither; "
            f"copy the sample {DATA / 'classic_game.toml'}, or see docs/clue-logs.md"
        )
    for attempt in dict.fromkeys([text, text.translate(_WORD_PROCESSOR)]):
        _refuse_absurd(attempt)
        try:
            if is_json:
                return json.loads(_NOT_JSON.sub(r"\1", attempt), object_pairs_hook=_no_repeats)
            return tomllib.loads(_quote_names(attempt))
        except RecursionError:
            raise ValueError("it is nested too deeply to be a Clue log") from None
        except (tomllib.TOMLDecodeError, json.JSONDecodeError) as error:
            problem = str(error)[-150:]
    raise ValueError(
        f"not valid {'JSON' if is_json else 'TOML'}: {problem}; "
        "check the quotes, commas and brackets there, and that no key stands twice"
    )


def _quote_names(text: str) -> str:
    def quoted(key: re.Match[str]) -> str:
        return f'{key["table"]}"{key["name"].strip()}" =' if key["name"] else key[0]

    on_lines, between_braces = _UNQUOTED_NAMES
    text = on_lines.sub(quoted, text)
    return between_braces.sub(quoted, text) if "{" in text else text


def _refuse_absurd(text: str) -> None:
    """The parsers take seconds over a file of the largest size, so look at its outline first."""
    if sum(map(text.count, "\"'\\")) + 8 * text.count("\n") > 2_500_000:
        raise ValueError("it has too many names or lines to be a Clue log")
    bare = _STRING_OR_COMMENT.sub("", text)
    turns = max(bare.count("[["), bare.count("{") - 4)
    if turns > MOST_TURNS or sum(map(bare.count, "[=:")) > 10 * MOST_TURNS:
        raise ValueError(f"it is too long or too deeply nested; the limit is {MOST_TURNS:,} turns")
    longest = max(part.count(",") for part in re.split(r"[\[\]{}]", bare))
    if longest > MOST_CARDS or bare.count(",") > 2 * MOST_CARDS * (turns + 6):
        raise ValueError(f"a list in it is too long; the limit is {MOST_CARDS} cards")
    if re.search(r"\.(?:[^.,\n]*+\.){8}", bare):
        raise ValueError("a key in it is nested too deeply for a Clue log; put names in quotes")
    if number := re.search(r"\b\w{101}", bare):
        raise ValueError(f"{quote(number[0])} is too long for a number or a name")


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quote(key)} stands twice in one table; keep one")
    return table


def _fields(table: object, keys: Keys, what: str) -> dict[str, Any]:
    """A table under its keys' proper names. A blank value is the same as none."""
    return {
        key: value
        for key, value in keys.table(table, what).items()
        if value is not None and not (isinstance(value, str) and not value.strip())
    }


def fields_in(text: str) -> dict[str, Any]:
    """The fields of the log that this text describes, with its names not yet checked."""
    fields = _fields(_parse(text), _LOG_KEYS, "the log")
    version = fields.pop("format", FORMAT)
    if version not in (FORMAT, str(FORMAT)):
        raise ValueError(
            f"format = {quote(version)} is not known; this version of hat-paper reads format "
            f"{FORMAT}, so a later one needs an update"
        )
    if "players" not in fields:
        raise ValueError("there is no [players] table; list each player with a hand size")
    for name in ("players", "deck", "hidden"):
        table = fields.get(name)
        if isinstance(table, dict) and isinstance(table.get("hand"), list) and "me" in table:
            raise ValueError(f"me and hand stand under [{name}]; move them to the top of the file")
    entries = fields.pop("turn", [])
    turns = []
    for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
        try:
            turns.append(_turn(_fields(entry, _TURN_KEYS, "a turn")))
        except ValueError as error:
            raise ValueError(f"turn {number}: {error}") from None
    return fields | {"turns": turns}


def _turn(fields: dict[str, Any]) -> Turn:
    kinds = [key for key in _KINDS if key in fields]
    if len(kinds) != 1 or "cards" not in fields:
        raise ValueError("give cards, and exactly one of asker, accusation, reveals and leaves")
    (kind,) = kinds
    if extra := [key for key in fields if key not in (kind, "cards", *_KINDS[kind])]:
        raise ValueError(f"{extra[0]} does not go with {kind}; is a [[turn]] line missing?")
    player, cards = fields[kind], fields["cards"]
    match kind:
        case "asker":
            return Suggestion(**fields)
        case "reveals":
            return Reveal(player, cards)
        case "leaves":
            return Leaving(player, cards)
        case "wrong_accusation":
            return Accusation(player, cards, right=False)
    if "right" not in fields:
        raise ValueError("was the accusation right? Add right = true or right = false")
    return Accusation(player, cards, fields["right"])


def text_of(log: Notes, as_json: bool) -> str:
    top = {"format": FORMAT} | ({} if log.me is None else {"me": log.me, "hand": log.hand})
    tables = {"players": log.players, "deck": log.deck, "hidden": log.hidden}
    turns = [_entry(turn) for turn in log.turns]
    if as_json:
        return _literal(top | tables | {"turn": turns}) + "\n"
    blocks: list[tuple[str, dict[str, Any]]] = [("", top)]
    blocks += [(f"[{name}]\n", dict(table)) for name, table in tables.items()]
    blocks += [("[[turn]]\n", turn) for turn in turns]
    return "\n".join(
        header + "".join(f"{_key(key)} = {_literal(value)}\n" for key, value in table.items())
        for header, table in blocks
    )


def _entry(turn: Turn) -> dict[str, Any]:
    match turn:
        case Suggestion():
            entry = {key: value for key, value in asdict(turn).items() if value}
            if isinstance(turn.shown, tuple):
                entry["shown"] = [card or "" for card in turn.shown]  # TOML has no null
            return entry
        case Accusation(right=True):
            return {"accusation": turn.player, "cards": turn.cards, "right": True}
    kind = {Accusation: "wrong_accusation", Reveal: "reveals", Leaving: "leaves"}[type(turn)]
    return {kind: turn.player, "cards": turn.cards}


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)  # names, numbers and lists are also valid TOML


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _literal(name)
