"""All that one panel shows."""

from collections import Counter
from dataclasses import dataclass

from vizextract.model.doubts import Doubt
from vizextract.reading.scene.prior import Key
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import View


@dataclass(frozen=True)
class Drawing:
    """What a panel shows, in the image's pixels. `horizontal` says that its bars are horizontal.

    A drawing that was read from a document's objects has a `ledger`: its doubts about what those leave unexplained.
    """

    tracks: list[Track]
    horizontal: bool
    view: View
    key: Key
    ledger: tuple[Doubt, ...] | None = None

    @property
    def baseline(self) -> float | None:
        """Where most bars start."""
        feet = Counter(
            foot for t in self.tracks if t.bases is not None for foot in t.bases[:, int(not self.horizontal)]
        )
        return max(feet, key=feet.__getitem__, default=None)
