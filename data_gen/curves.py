"""Random data, as positions from 0 to 1 along each axis."""

import numpy as np
from numpy.random import Generator

from vizextract.geometry import Array

FAMILIES = ("trend", "trend", "power", "saturating", "sigmoid", "peak", "wave", "walk", "noise")


def _shape(rng: Generator, family: str, x: Array) -> Array:
    if family == "power":
        return x ** rng.uniform(1.3, 4)
    if family == "saturating":
        return 1 - np.exp(-x * rng.uniform(2, 14))
    if family == "sigmoid":
        return 1 / (1 + np.exp((rng.uniform(0.3, 0.7) - x) * rng.uniform(8, 50)))
    if family == "peak":
        rise = x / rng.uniform(0.06, 0.6)
        return (rise * np.exp(1 - rise)) ** rng.choice([1, 1, 3, 12, 60])
    if family == "wave":
        return 0.5 + 0.5 * np.sin(x * rng.uniform(3, 20) + rng.uniform(0, 6))
    if family == "zigzag":
        phase = x * rng.uniform(3, 30) % 1
        tooth = [phase, abs(2 * phase - 1), phase < rng.uniform(0.2, 0.7), np.exp(-phase * 8)][rng.integers(4)]
        share = rng.uniform(0.05, 1)
        return np.asarray(tooth * share + x * (1 - share))
    if family == "walk":
        walk = np.cumsum(rng.normal(rng.uniform(-0.4, 0.4), 1, len(x)))
        return (walk - walk.min()) / max(np.ptp(walk), 1e-9)
    return x


def x_positions(rng: Generator, count: int, even: bool) -> Array:
    if even:
        return np.linspace(0, 1, count)
    if rng.random() < 0.5:
        return np.linspace(0, 1, count) ** rng.uniform(1.2, 2.2)
    return np.sort(rng.random(count))


def curves(rng: Generator, family: str, xs: list[Array], jitter: float) -> list[tuple[Array, Array]]:
    """For each array of x, the y with noise and the y without. They may be kin: stacked, or fanning out."""
    family = str(rng.choice(FAMILIES)) if family == "any" else family
    kinship, falling = rng.choice(["free", "fan", "stack"]), rng.random() < 0.4
    seed, closeness = rng.integers(1 << 31), rng.uniform(0.3, 1)
    results = []
    for index, x in enumerate(xs):
        free = kinship == "free" or family in ("walk", "noise")
        base = _shape(rng if free else np.random.default_rng(seed), family, x)
        share = 1 - closeness * (index + rng.uniform(0, 0.6)) / len(xs)
        if kinship == "free":
            start, end = rng.random(2)
            end = start if index and rng.random() < 0.04 else end  # a level line is data too
        else:
            start, end = (0, share) if kinship == "fan" else (share * 0.5, share * 0.5 + 0.45)
        clean = start + (end - start) * base
        clean = 1 - clean if falling else clean
        noise = rng.uniform(-1, 1, len(x)) * rng.uniform(0.15, 0.6) if family == "noise" else 0
        results.append((clean + noise + rng.normal(0, jitter, len(x)), clean))
    everything = np.concatenate([y for y, _ in results])
    low, span = everything.min(), max(np.ptp(everything), 1e-9)
    return [((y - low) / span, (clean - low) / span) for y, clean in results]


def cloud(rng: Generator, count: int) -> Array:
    """(count, 2) points of a tilted normal distribution."""
    rho = rng.uniform(-1, 1)
    points = rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], count).clip(-3.3, 3.3) / 6.6
    size = rng.uniform(0.35, 1, 2)
    return np.asarray(points * size + size / 2 + rng.random(2) * (1 - size))


def loop(rng: Generator) -> Array:
    """(n, 2) points of a curve that runs out and comes back at another height, as in hysteresis."""
    turns = np.linspace(0, 2 * np.pi * rng.choice([1, rng.uniform(0.7, 0.95)]), 120)
    x = -np.cos(turns)
    y = np.tanh(x * rng.uniform(0.3, 3)) * rng.choice([-1, 1]) + np.sin(turns) * rng.uniform(0.3, 0.9)
    size = rng.uniform(0.5, 1, 2)
    return np.asarray(np.column_stack([x + 1, (y - y.min()) / np.ptp(y) * 2]) / 2 * size + (1 - size) / 2)


def spectra(rng: Generator, count: int, stacked: bool) -> list[Array]:
    """For each series, (n, 2) points of peaks on a baseline. The series share most of their peaks."""
    x = np.linspace(0, 1, rng.choice([200, 400, 700]))
    peaks, usual_width = rng.integers(1, rng.choice([4, 9, 25])), 0.0012 * 60 ** rng.random()
    centres, widths = rng.uniform(0.04, 0.96, peaks), usual_width * rng.lognormal(0, 0.5, peaks)
    heights, noise = rng.random(peaks) ** 2 + 0.05, rng.choice([0, 0, 0.004, 0.01, 0.025, 0.06])
    baseline = _shape(rng, str(rng.choice(FAMILIES[:-2])), x) * rng.choice([0, 0, 0.1, 0.4, -0.4])
    gaussian, sign, offset = rng.random() < 0.5, rng.choice([1, 1, 1, 1, -1]), rng.uniform(0.15, 1.2) * stacked
    rows = []
    for index in range(count):
        away = ((x[:, None] - centres - rng.normal(0, usual_width / 2, peaks)) / widths) ** 2
        y = (np.exp(-away / 2) if gaussian else 1 / (1 + away)) @ (heights * rng.lognormal(0, 0.5, peaks))
        rows.append(sign * y / max(y.max(), 1e-6) * rng.uniform(0.4, 1) + baseline + index * offset)
    y = np.array(rows) + rng.normal(0, noise, (count, len(x))) * (1 + offset * count / 3)
    return [np.column_stack([x, row]) for row in (y - y.min()) / max(np.ptp(y), 1e-6)]


def survival(rng: Generator, patients: int) -> tuple[Array, Array, Array]:
    """A Kaplan-Meier estimate: (n, 2) points after each step, (m, 2) censor marks, and every patient's last time."""
    deaths = rng.weibull(rng.uniform(0.8, 2), patients) * rng.uniform(0.3, 2)
    leavings = np.minimum(rng.uniform(0, rng.choice([1.1, 3, 20]), patients), rng.uniform(0.85, 1))
    times = np.minimum(deaths, leavings)
    order = np.argsort(times)
    times, died = times[order], (deaths < leavings)[order]
    points = np.column_stack([times, np.cumprod(1 - died / np.arange(patients, 0, -1))])
    return np.vstack([(0, 1), points[died], points[-1]]), np.unique(points[~died], axis=0), times


def smoothed(points: Array, steps: int = 8) -> Array:
    """A Catmull-Rom spline through (n, 2) points."""
    padded = np.vstack([points[:1], points, points[-1:]])
    a, b, c, d = (padded[start : start + len(points) - 1, None] for start in range(4))
    t = np.linspace(0, 1, steps, endpoint=False)[:, None]
    spline = b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
    return np.vstack([spline.reshape(-1, 2), points[-1:]])
