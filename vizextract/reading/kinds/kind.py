"""What a kind of mark must be able to do. The solver and the ledger know kinds only through this."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from vizextract.geometry import Array
from vizextract.model.chart import Mark
from vizextract.networks import Models
from vizextract.reading.scene import maps
from vizextract.reading.scene.keypoints import Crossing, crossings
from vizextract.reading.scene.markers import Markers, detect
from vizextract.reading.scene.prior import Key
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import View


@dataclass(eq=False)
class Scene:
    """What is in a view, and the layers that kinds have made of it so far, in the view's pixels."""

    view: View
    models: Models
    tracks: list[Track] = field(default_factory=list)
    key: Key = field(default_factory=dict)
    horizontal: bool = False

    @cached_property
    def markers(self) -> Markers:
        return detect(self.view, self.models)

    @cached_property
    def tips(self) -> list[Crossing]:
        return crossings(self.view, maps.TIP)

    @cached_property
    def levels(self) -> list[Crossing]:
        return crossings(self.view, maps.LEVEL)

    @property
    def taken_entries(self) -> set[int | None]:
        return {track.entry for track in self.tracks}


@dataclass(frozen=True)
class Kind:
    """`propose` adds the kind's tracks to a scene, and `redraw` paints on a mask the ink that one accounts for."""

    name: str
    marks: tuple[Mark, ...]
    propose: Callable[[Scene], None]
    redraw: Callable[[Array, View, Track, bool], None]
