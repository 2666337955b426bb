"""Joins a model's reading of the legend with the local one."""

import numpy as np

from vizextract.llm.texts import ALIKE, likeness
from vizextract.matching import match
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds import grouping
from vizextract.reading.layout.panel import LegendEntry
from vizextract.reading.scene.track import Track
from vizextract.reading.text.reader import SURE, Reader

UNCONFIRMED = Doubt("model_only", "its name rests on the model's word alone")


def _spelled(entry: LegendEntry, name: str, reader: Reader) -> str | None:
    sure = all(reader.readings(line)[0].confidence >= SURE for line in entry.text)
    return reader.text(entry.text) if sure else name


def name_tracks(
    named: list[tuple[Track, str]], tracks: list[Track], legend: tuple[LegendEntry, ...], reader: Reader
) -> None:
    """`named` pairs some of the `tracks` with the model's names for them."""
    texts = [reader.text(entry.text) for entry in legend]
    unlike = np.reshape([1 - likeness(name, text) for _, name in named for text in texts], (len(named), len(texts)))
    entries, free = match(unlike, 1 - ALIKE), set(range(len(legend))) - {track.entry for track in tracks}
    several = sum(not track.guide for track in tracks) > 1
    for row, (track, name) in enumerate(named):
        entry = entries.get(row)
        if entry is not None and entry == track.entry:
            track.name = _spelled(legend[entry], name, reader)
        elif track.name is None and entry is not None:  # the only entry left needs nobody's word
            track.entry, track.name = entry, _spelled(legend[entry], name, reader)
            if free != {entry}:
                track.doubts.append(UNCONFIRMED)
        elif track.name is None:
            track.name = name
            if several or legend:
                track.doubts.append(UNCONFIRMED)
        elif entry is not None or likeness(name, track.name) < ALIKE:
            track.doubts.append(
                Doubt("model_disagrees", f"it was read as {track.name!r}, and by the model as {name!r}")
            )
            track.name = name if grouping.ALIKE in track.doubts else track.name
