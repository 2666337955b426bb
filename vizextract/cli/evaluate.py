"""`vizextract evaluate`."""


def evaluate() -> None:
    raise NotImplementedError
