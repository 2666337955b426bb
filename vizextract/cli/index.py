"""`vizextract index`."""


def index() -> None:
    raise NotImplementedError
