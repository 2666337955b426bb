"""Weighs the two opinions on a series' relation: Spearman's rho on its points, and the CNN on its ink."""

import math
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array
from vizextract.networks import Models, softmax
from vizextract.relations import THRESHOLD
from vizextract.relations.sketch import sketch
from vizextract.relations.trend import RELATIONS, Relation, relation_of

# Where points are separate, rho is all but exact and decides, and the CNN only moves the confidence.
# In a cloud the buried points are missing from rho, and the two have an equal say.
RHO_ERROR, RHO_ERROR_IN_CLOUD = 0.04, 0.12
CNN_SAY, CNN_SAY_IN_CLOUD = 0.3, 1.0
LEAST_CHANCE = 0.005  # that either opinion gives a relation, so that neither has a veto


class Verdict(NamedTuple):
    relation: Relation
    confidence: float


def chance_above(threshold: float, rho: float, error: float = RHO_ERROR) -> float:
    """That the true rho is above a threshold, where the measured one has a normal error."""
    return math.erfc((threshold - rho) / error / math.sqrt(2)) / 2


def judge(rho: float, ink: Array, cloud: bool, models: Models) -> Verdict:
    """`ink` holds (n, 2) places that the series covers, with both values rising along their axes."""
    error, say = (RHO_ERROR_IN_CLOUD, CNN_SAY_IN_CLOUD) if cloud else (RHO_ERROR, CNN_SAY)
    rising, falling = (chance_above(THRESHOLD, side, error) for side in (rho, -rho))
    by_rho = np.array([rising, falling, 1 - rising - falling]).clip(LEAST_CHANCE)
    by_cnn = softmax(models.run("relations", sketch(ink))[0]).clip(LEAST_CHANCE)
    chances = softmax(np.log(by_rho) + say * np.log(by_cnn))
    relation = RELATIONS[int(chances.argmax())] if cloud else relation_of(rho)
    return Verdict(relation, round(float(chances[RELATIONS.index(relation)]), 3))
