"""Draws charts for the tests, and reads them."""

import io

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from vizextract import extract

X = np.arange(1, 8)
RISING, FALLING = np.array([12, 19, 24, 38, 45, 61, 66]), np.array([85, 78, 70, 54, 31, 22, 8])


def picture(draw, paper="white"):
    figure, file = Figure(figsize=(6.4, 4.8), layout="tight", facecolor=paper), io.BytesIO()
    draw(figure.subplots())
    figure.savefig(file, format="png")
    return Image.open(file).convert("RGB")


def read(draw):
    (chart,) = extract(picture(draw)).charts
    return chart


def ys(series):
    return [y for _, y in series.points]
