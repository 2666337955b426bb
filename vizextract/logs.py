"""`--verbose`: what each stage decides, on standard error. Worker processes inherit it through the environment."""

import logging
import os

VERBOSE = "VIZEXTRACT_VERBOSE"


def log_if_verbose(wanted: bool = False) -> None:
    if wanted:
        os.environ[VERBOSE] = "1"
    if os.environ.get(VERBOSE) and not (logger := logging.getLogger("vizextract")).handlers:
        logger.addHandler(logging.StreamHandler())
        logger.setLevel(logging.INFO)
