"""The command line. Each command is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import importlib
import re
import sys
import warnings
from collections.abc import Sequence
from contextlib import redirect_stderr
from typing import NoReturn

from hatlib import __version__
from hatlib.inputs import read_choice
from hatpaper import NotebookFailed
from hatpaper.cli.streams import Stream, guarded_output

COMMANDS = {
    "reproduce": "run notebooks, and save them with their figures and tables",
    "solve": "find the best strategy of a hat game",
    "figure": "draw one figure at a given size",
    "score": "play strategies from spreadsheets or text files",
    "verify": "check every proof that rests on a computer",
    "clue": "work out the odds from a Clue log",
    "handout": "print a classroom sheet and its key",
    "mark": "mark students' notebooks of the assignment",
    "export": "typeset the paper as PDF, HTML or LaTeX",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str | None = None) -> None:
        layout = argparse.RawDescriptionHelpFormatter
        super().__init__(
            prog, None, description, epilog, formatter_class=layout, allow_abbrev=False
        )
        # So that -1/2 reaches the check that can say what is wrong with it.
        self._negative_number_matcher = re.compile(r"-[\d.]")

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see {self.prog} --help")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 a notebook or a check failed, 2 bad input or a full disk."""
    with warnings.catch_warnings(), redirect_stderr(Stream(sys.stderr)):
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_, **__: _complain(f"warning: {message}")
        return _run(list(sys.argv[1:] if argv is None else argv))


def _run(argv: list[str]) -> int:
    try:
        with guarded_output():
            return _dispatch(argv)
    except NotebookFailed as error:
        _complain(error)
        return 1
    except ValueError as error:
        _complain(error)
    except OSError as error:  # outputs report their own, so this is a working file
        place = f" ({error.filename})" if error.filename else ""
        _complain(f"{error.strerror or error}{place}; check the temporary folder, or set TMPDIR")
    except KeyboardInterrupt:
        _complain("interrupted")
        return 130
    return 2


def _complain(message: object) -> None:
    print(f"hatlib: {message}", file=sys.stderr)


def _dispatch(argv: list[str]) -> int:
    if not argv or argv[0].startswith("-") or argv[0] == "help":
        listing = "\n".join(f"  {name:<10} {purpose}" for name, purpose in COMMANDS.items())
        parser = _Parser("hatlib", "A mathematics paper that runs.", f"commands:\n{listing}")
        parser.add_argument("command", nargs="?", help="one of those below; each has a --help")
        parser.add_argument("--version", action="version", version=f"hatlib {__version__}")
        parser.parse_args(argv)
        parser.print_help()
        return 0
    name = read_choice(argv[0], "command", COMMANDS)
    command = importlib.import_module(f"hatpaper.cli.{name}")
    parser = _Parser(f"hatlib {name}", COMMANDS[name])
    command.add_arguments(parser)
    return int(command.run(parser.parse_intermixed_args(_with_percent_signs(argv[1:]))))


def _with_percent_signs(words: list[str]) -> list[str]:
    """The shell splits an unquoted 55 % in two."""
    joined: list[str] = []
    for word in words:
        if word == "%" and joined and joined[-1][-1:].isdigit():
            joined[-1] += word
        else:
            joined.append(word)
    return joined
