"""A worker: runs the pickled calls on its standard input, until its parent closes that or dies."""

import faulthandler
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from vizextract.errors import InputError, VizExtractError
from vizextract.logs import log_if_verbose

GRACE = 5  # seconds past its timeout at which a call whose parent has died ends its own process


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    try:
        return pickle.dumps((function(*arguments), None))
    except VizExtractError as error:
        return pickle.dumps((None, error))
    except Exception as error:  # a fault of ours in one call must not cost the loaded models, or print a traceback
        return pickle.dumps((None, InputError(" ".join(f"failed with {type(error).__name__}: {error}".split()))))


def main() -> None:
    log_if_verbose()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    with open(os.dup(0), "rb") as calls, open(os.dup(1), "wb") as answers, open(os.devnull, "r+") as nowhere:
        os.dup2(nowhere.fileno(), 0)  # what a user's function reads or prints must not mix with calls and answers
        os.dup2(2, 1)
        while True:
            function, arguments, timeout = pickle.load(calls)
            faulthandler.dump_traceback_later(timeout + GRACE, file=nowhere, exit=True)
            pickle.dump("begun", answers)
            answers.flush()
            answer = _answer(function, arguments)
            faulthandler.cancel_dump_traceback_later()
            sys.stdout.flush()
            answers.write(answer)
            answers.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        main()
