"""Turns a series' checks into the chance that it is wrong, by a fitted model."""

import numpy as np

from vizextract.errors import VizExtractError
from vizextract.geometry import Array
from vizextract.networks import Models, sigmoid
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.verify.compare import CHECKS, compare

FAMILIES = {
    "line": "lines",
    "area": "lines",
    "line+marker": "markers",
    "scatter": "markers",
    "bar": "bars",
    "box": "bars",
}
NOTHING_READ = 4.0  # the trouble of a reading without series
PER_DOUBT = 0.3  # the trouble of the first few doubts; further ones add less


def evidence(checks: dict[str, float]) -> Array:
    """The inputs of the fitted model. A root, because the first sign of trouble says most."""
    return np.sqrt([checks[name] for name in CHECKS])


def risk_of(mark: str, checks: dict[str, float], models: Models) -> tuple[float, str]:
    """The chance, and the check that adds most to it beyond what it adds for a right series."""
    try:
        fitted = models.verifier["families"][FAMILIES[mark]]
        weights, usual = (np.array([fitted[part][name] for name in CHECKS], float) for part in ("weights", "usual"))
        risk = sigmoid(np.array(weights @ evidence(checks) + float(fitted["bias"])))
    except (ValueError, KeyError, TypeError) as error:
        raise VizExtractError(f"{models.verifier_path} is damaged") from error
    return float(risk), list(CHECKS)[(weights * (evidence(checks) - usual)).argmax()]


def trouble(drawing: Drawing, models: Models) -> float:
    """One figure for all that speaks against a reading: its risk, its doubts, and the ink that it leaves over."""
    if not any(not track.guide for track in drawing.tracks):
        return NOTHING_READ
    checks, pieces = compare(drawing)
    risk = max(risk_of(t.mark, own, models)[0] for t, own in zip(drawing.tracks, checks, strict=True) if not t.guide)
    unused = len(drawing.view.panel.legend) - len({track.entry for track in drawing.tracks} - {None})
    doubts = (
        sum(piece.weight**0.5 for piece in pieces) + sum(len(t.doubts) for t in drawing.tracks) + 3 * max(unused, 0)
    )
    return risk + PER_DOUBT * float(np.log1p(doubts))
