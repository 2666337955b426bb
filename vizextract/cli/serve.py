"""`vizextract serve`."""


def serve() -> None:
    raise NotImplementedError
