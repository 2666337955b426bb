"""Wears an image as scanning, scaling and compression do."""

from random import Random

import cv2
import numpy as np

from data_gen.labels import Labels
from data_gen.spec import Spec
from vizextract.geometry import Array, resized

MOST_SKEW = 0.9  # degrees


def _scanned(rng: Random, image: Array, labels: Labels) -> tuple[Array, Labels]:
    height, width = image.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-MOST_SKEW, MOST_SKEW), 1)
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    grey = cv2.warpAffine(grey, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(grey.shape, np.float32) * rng.uniform(3, 25)
    if rng.random() < 0.4:  # greys are printed as a stipple
        flat = cv2.dilate(grey, None) - cv2.erode(grey, None) < 30  # type: ignore[call-overload]
        noise *= 1 + (flat & (grey > 40) & (grey < 235)) * 110 / np.std(noise)
    soft = cv2.GaussianBlur(grey + noise, (0, 0), rng.uniform(0.45, rng.choice([0.75, 0.75, 1.1])))
    inked = np.clip((soft - rng.uniform(165, 200)) * rng.uniform(2.4, 4) + 128, rng.choice([0, 0, 50]), 255)
    return cv2.cvtColor(inked.astype(np.uint8), cv2.COLOR_GRAY2RGB), labels.warped(matrix)


def rescaled(image: Array, labels: Labels, width: int, height: int) -> tuple[Array, Labels]:
    matrix = np.array([[width / image.shape[1], 0, 0], [0, height / image.shape[0], 0]])
    return resized(image, width, height), labels.warped(matrix)


def degrade(rng: Random, spec: Spec, image: Array, labels: Labels) -> tuple[Array, Labels]:
    if spec.scan:
        image, labels = _scanned(rng, image, labels)
    if spec.blur:
        image = cv2.GaussianBlur(image, (0, 0), spec.blur)
    if spec.zoom != 1:
        image, labels = rescaled(image, labels, round(image.shape[1] * spec.zoom), round(image.shape[0] * spec.zoom))
    if spec.jpeg:
        encoded = cv2.imencode(".jpg", image[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, spec.jpeg])[1]
        image = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))
    return image, labels
