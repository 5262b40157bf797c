"""What a plan's cell may say: a colour, a pass or a star."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fractions import Fraction

from hatlib.hats.matrix import STAR, Decision

_PASSES = ("", "-", "–", "—", "p", "pass", "passes", "blank", "none", "nothing", "skip", "wait")
_STARS = (STAR, "★", "☆", "⋆", "∗")
_LANGUAGES = (
    "white black red blue green yellow orange pink purple violet brown grey gray gold silver",
    "blanc blanche noir noire rouge bleu bleue vert verte jaune",
    "blanco blanca negro negra rojo roja azul verde amarillo",
    "branco branca preto preta vermelho vermelha azul verde amarelo",
    "bianco bianca nero nera rosso rossa blu verde giallo",
    "weiss schwarz rot blau grün gelb",
    "wit zwart rood blauw groen geel",
)
COLOUR_WORDS = frozenset(" ".join(_LANGUAGES).split())


def whole(cell: str) -> int | None:
    """A whole number as a spreadsheet may write it: 1, 1.0, 1,00, 1.0E+01, '01 or ="01"."""
    found = re.fullmatch(
        r"""(?:'|="|\+)?([0-9]{1,20}(?:[.,][0-9]{0,20})?(?:[eE]\+?[0-9]{1,2})?)["']?""", cell
    )
    number = Fraction(found[1].replace(",", ".")) if found else None
    return int(number) if number is not None and number.denominator == 1 else None


def plain(cell: str) -> str:
    """The one spelling under which a cell is looked up."""
    if (number := whole(cell)) is not None:
        return str(number)
    return unicodedata.normalize("NFKC", cell).strip().casefold().removesuffix(".") or cell


def colour_words(colours: Sequence[str]) -> dict[str, int]:
    """Each word that means one of these colours, with that colour's number."""
    numbers = {plain(colour): number for number, colour in enumerate(colours)}
    words = {}
    initials = [name[0] for name in numbers]
    for initial in set(initials):
        if initial.isalpha() and initial != "p" and initials.count(initial) == 1:  # p may be a pass
            words[initial] = initials.index(initial)
    for language in map(str.split, _LANGUAGES):
        # The language must explain every letter: beside a W, blanc is not the colour B.
        if numbers.keys() <= {word[0] for word in language}:
            words |= {word: numbers[word[0]] for word in language if word[0] in numbers}
    return words | numbers


def vocabulary(colours: Sequence[str], passes: Iterable[str]) -> dict[str, Decision]:
    """Each word that a cell may hold, in its plain spelling, with what it means."""
    names, stated = set(map(plain, colours)), set(map(plain, passes))
    if both := stated & names:
        raise ValueError(f"--pass {min(both)} is also a colour of the header; use another word")
    words: dict[str, Decision] = {**dict.fromkeys(_PASSES), **dict.fromkeys(_STARS, STAR)}
    if any(name.startswith("p") for name in names):
        del words["p"]
    return {**words, **colour_words(colours), **dict.fromkeys(stated)}
