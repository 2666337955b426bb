"""Changes one value anywhere in a JSON record."""

import copy
import json

from hypothesis import strategies as st

ODD = st.sampled_from([None, True, -1, 0, 3, 1e30, "", "log", "date", "category", "bar", "y2", [], {}, [[0, 0]]])


def written(folder, content):
    (path := folder / "saved.json").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def changed(record, path, value):
    *way, last = path
    part = record = copy.deepcopy(record)
    for key in way:
        part = part[key]
    part[last] = value
    return record


def places(record, way=()):
    for key in record if isinstance(record, dict) else range(len(record)) if isinstance(record, list) else ():
        yield (*way, key)
        yield from places(record[key], (*way, key))
