"""Play the postmortem's experiments, and store their results."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from hatlib.clue.study.experiments import Trial, label, trials
from hatlib.clue.study.results import Study
from hatlib.clue.study.running import missing, regenerate
from hatlib.clue.workers import read_jobs
from hatlib.files import require_writable
from hatlib.inputs import read_choice


def names_in(trial: Trial) -> set[str]:
    """The names by which a trial can be chosen: its experiment, its candidate and its field."""
    entrants = trial.candidate, trial.field
    return {trial.experiment, *(label(each).partition("(")[0].lower() for each in entrants)}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m hatlib.clue.study", description=__doc__, allow_abbrev=False
    )
    parser.add_argument("--out", type=Path, required=True, help="the CSV file to write")
    parser.add_argument("--jobs", default=-1, help="workers (default: every core)")
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="NAME",
        help="play only these experiments, players or fields, and keep the file's other trials",
    )
    parser.add_argument("--resume", action="store_true", help="play only what the file lacks")
    args, chosen = parser.parse_args(arguments), list(trials())
    try:
        workers = read_jobs(args.jobs)
        if args.only:
            known = sorted(set().union(*map(names_in, chosen)))
            names = {read_choice(name, "name", known) for name in args.only}
            chosen = [trial for trial in chosen if names & names_in(trial)]
        require_writable(args.out)
        kept = Study(args.out).records if (args.only or args.resume) and args.out.exists() else []
        if args.resume:
            chosen = missing(chosen, kept)
        seconds = regenerate(args.out, chosen, kept, workers)
    except ValueError as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    print(f"Played {len(chosen):,} trials in {seconds / 60:.1f} minutes of processor time.")


if __name__ == "__main__":
    main()
