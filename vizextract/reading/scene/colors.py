"""Colours as features in which one series' marks lie close together and different series about 1 or more apart."""

import cv2
import numpy as np

from vizextract.geometry import Array

APART = 1.25  # looks whose features are nearer than this are one series, unless the legend says otherwise
HUE_WEIGHT, STRENGTH_WEIGHT = 4.0, 1.0
HUE_FEATURES, COLOR_FEATURES = 3, 4  # of those that `saturated` gives: the first, and all
LAB_UNIT = 14.0  # the CIELAB distance between the fills of two series


def saturated(colors: Array, paper: Array) -> Array:
    """Saturation preprocessing, for thin marks whose colour blurring has mixed with the paper's.

    Each colour is pushed to full strength along its direction from the paper, which undoes the mixing.
    The strength stays as a fourth, weaker feature, so that black and grey series survive and differ.
    """
    ink = (colors - paper).astype(np.float32)
    strength = np.linalg.norm(ink, axis=1, keepdims=True) + 12
    return np.hstack([ink / strength * HUE_WEIGHT, np.log(strength) * STRENGTH_WEIGHT])


def hues(colors: Array, paper: Array) -> Array:
    """The part of `saturated` that ignores how strong the ink is."""
    return saturated(colors, paper)[:, :HUE_FEATURES]


def solid(colors: Array) -> Array:
    """Features of fills that are wide enough to show their true colour."""
    if not len(colors):
        return np.empty((0, 3), np.float32)
    return np.asarray(cv2.cvtColor(colors[None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[0] / LAB_UNIT)


def hex_color(colors: Array) -> str:
    """The median of (n, 3) colours."""
    return "#" + bytes(np.median(colors, axis=0).round().clip(0, 255).astype(np.uint8)).hex()


def rgb(color: str) -> Array:
    return np.array(list(bytes.fromhex(color[1:])), np.float32)
