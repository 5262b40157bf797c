"""Running code step by step in a kernel, so that a step which fails costs no other."""

import logging
from collections.abc import Sequence
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from hatpaper.classroom.marking.judge import REPLY
from hatpaper.running.kernel import Kernel

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # so that a set of deals comes in the same order each time
    "OPENBLAS_NUM_THREADS": "1",  # each thread would count against the limit on memory
    "PIP_NO_INDEX": "1",  # a cell with `%pip install hatlib` must not replace the lecturer's
    "PIP_DRY_RUN": "1",
}
_OUT_OF_TIME = "OutOfTime"


class Step(NamedTuple):
    code: str
    seconds: int


class Outcome(NamedTuple):
    failure: str = ""  # in our words
    detail: str = ""  # in Python's, or the student's
    is_fatal: bool = False  # to the kernel
    reply: Any = None


def run_steps(steps: Sequence[Step]) -> list[Outcome]:
    """After a step that is fatal, a new kernel in a new folder runs all the others again."""
    fatal: dict[int, Outcome] = {}
    while True:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder, Kernel(_ENVIRONMENT) as km:
            client = NotebookClient(
                new_notebook(cells=[new_code_cell(step.code) for step in steps]),
                km=km,
                interrupt_on_timeout=True,
                error_on_timeout={"ename": _OUT_OF_TIME, "evalue": "", "traceback": []},
                iopub_timeout=10,
                raise_on_iopub_timeout=True,  # when the interrupt is ignored
                log=logging.Logger("unheard", logging.CRITICAL),
            )
            with client.setup_kernel(cwd=folder, stdout=DEVNULL, stderr=DEVNULL):
                outcomes = []
                for index, step in enumerate(steps):
                    outcomes.append(fatal.get(index) or _run(client, index, step.seconds))
                    if outcomes[index].is_fatal and index not in fatal:
                        fatal[index] = outcomes[index]
                        break
                else:
                    return outcomes


def _run(client: NotebookClient, index: int, seconds: int) -> Outcome:
    client.timeout, too_long = seconds, f"ran for more than {seconds} s"
    try:
        outputs = client.execute_cell(client.nb.cells[index], index).outputs
    except CellTimeoutError:
        return Outcome(too_long, is_fatal=True)
    except DeadKernelError:
        return Outcome("ended the kernel", is_fatal=True)
    except CellExecutionError as error:
        known = {
            _OUT_OF_TIME: Outcome(too_long),
            "StdinNotImplementedError": Outcome("asked for input"),
            "MemoryError": Outcome("ran out of memory", is_fatal=True),
        }
        return known.get(error.ename, Outcome("failed", f"{error.ename}: {error.evalue}"[:500]))
    return Outcome(reply=outputs[-1].get("data", {}).get(REPLY) if outputs else None)
