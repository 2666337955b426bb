"""A worker: runs the pickled calls on its standard input, until its parent closes that or dies."""

import faulthandler
import os
import pickle
import signal
import sys
from contextlib import suppress

from vizextract.errors import VizExtractError

GRACE = 5  # seconds past its timeout at which a call whose parent has died ends its own process


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    with os.fdopen(os.dup(1), "wb") as answers, open(os.devnull, "w") as nowhere:
        os.dup2(2, 1)  # what a user's function prints must not mix with the answers
        while True:
            function, arguments, timeout = pickle.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(timeout + GRACE, file=nowhere, exit=True)
            try:
                answer = function(*arguments), None
            except VizExtractError as error:
                answer = None, error
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, answers)
            answers.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        main()
