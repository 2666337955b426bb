"""Results as JSON values, and back. pydantic is imported only for the way back."""

from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np

from vizextract.errors import InputError

Thing = TypeVar("Thing")

PIXEL_DIGITS = 3
FURTHEST_PIXEL = 1e7


def plain(thing: Any) -> Any:
    """Dataclasses, tuples and arrays of pixels as dictionaries and lists."""
    if thing is None or isinstance(thing, float | str):
        return thing
    if hasattr(thing, "to_dict"):
        return thing.to_dict()
    if is_dataclass(thing):
        return {field.name: plain(getattr(thing, field.name)) for field in fields(thing)}
    if isinstance(thing, np.ndarray):
        return thing.astype(float).round(PIXEL_DIGITS).tolist()
    if isinstance(thing, np.generic):
        return thing.item()
    if isinstance(thing, dict):
        return {key: plain(value) for key, value in thing.items()}
    return [plain(part) for part in thing] if isinstance(thing, tuple | list) else thing


@dataclass(frozen=True)
class ArrayOf:
    """Marks a field as an (n, `columns`) array of pixels."""

    columns: int

    def __get_pydantic_core_schema__(self, _type: Any, _handler: Any) -> Any:
        from pydantic_core import core_schema as schema

        number = schema.float_schema(ge=-FURTHEST_PIXEL, le=FURTHEST_PIXEL)
        rows = schema.list_schema(schema.tuple_schema([number] * self.columns))
        return schema.no_info_after_validator_function(lambda rows: np.reshape(rows, (-1, self.columns)), rows)


class _Unstored:
    """Marks a field that JSON never holds."""

    def __get_pydantic_core_schema__(self, _type: Any, _handler: Any) -> Any:
        from pydantic_core import core_schema as schema

        return schema.no_info_plain_validator_function(lambda _: None)


UNSTORED = _Unstored()


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(list[kind], config={"allow_inf_nan": False})


def validated(kind: type[Thing], record: Any, what: str) -> Thing:
    """A JSON value as a `kind`. `what` names it in the error."""
    from pydantic import ValidationError

    try:
        (thing,) = _adapter(cast(Any, kind)).validate_python([record])
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][1:]))
        cause = fault["msg"].removeprefix("Value error, ")
        raise InputError(f"not a valid {what}: {place + ': ' * bool(place)}{cause}") from None
    return thing  # type: ignore[no-any-return]
