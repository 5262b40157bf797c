"""The part of marking that runs in a submission's kernel, beside the student's code."""

import os
import random
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

REPLY = "application/vnd.hatlib.verdict+json"  # the one kind of output that leaves the kernel
_MOST_MEMORY = 1_000_000_000  # bytes: an endless loop often fills a list


def load_checks(source: str, seed: int) -> dict[str, Any]:
    """Our set-up and checks, in a namespace of their own, where no student's name can reach."""
    checks = {"seed": seed}
    exec(source, checks)
    return checks


class Judge:
    def __init__(self, shell: Any, source: str, seed: int) -> None:
        self._checks, self._names = load_checks(source, seed), shell.user_ns
        self._publish = shell.display_pub.publish
        self._endless: list[object] = []
        self._names.update(self._checks)  # the student may have deleted the set-up after using it
        _prepare(shell)

    def reply(self, task: int) -> None:
        """Send our verdict, its reason for the student, and any note for the lecturer."""
        name, _ = self._checks["_TASKS"][task]
        answer = self._names.get(name)
        verdict, reason = "wrong", "It did not finish in time. Is there an endless loop?"
        note = "its check did not finish in time"
        try:
            if not any(answer is endless for endless in self._endless):
                verdict, reason = self._checks["_verdict"](task, self._names)
                note = ""
                if verdict != "right" and self._passes_own_check(task):
                    note = "the notebook's own check was changed, and passes it"
        except KeyboardInterrupt:  # the time limit, which is not spent twice on one function
            self._endless.append(answer)
        self._publish({REPLY: [verdict, reason[:2000], note]})

    def _passes_own_check(self, task: int) -> bool:
        with suppress(Exception):
            return f"Task {task}: right" in str(self._names["check"](task))
        return False


def _prepare(shell: Any) -> None:
    """Make the kernel silent, repeatable and hard to end."""
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    shell.display_pub.publish = lambda *_, **__: None
    shell.ast_node_interactivity = "none"
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)  # Jupyter's own would end the kernel
    random.seed(0)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
