"""`vizextract query`."""


def query() -> None:
    raise NotImplementedError
