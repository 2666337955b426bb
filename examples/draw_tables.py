"""Draws the pictures of the manual's worked examples, from made-up numbers: yield.png, spectra.png and survival.png."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

YIELDS = {"Control": (4.2, 0.30), "Compost": (5.6, 0.35), "Biochar": (6.9, 0.45)}  # mean and SEM of 8 plots
PEAKS = {  # position, height and half width
    "Fresh": [(460, 1.0, 14), (1090, 0.45, 18)],
    "Heated": [(460, 0.7, 16), (820, 0.5, 12), (1090, 0.3, 20)],
    "Aged": [(820, 0.95, 14), (1350, 0.4, 30)],
}
HAZARDS = {"Placebo": 0.045, "Drug": 0.025}  # a month
ARM_SIZE, MONTHS = 120, range(0, 37, 6)


def draw_yields(axes: Axes) -> None:
    means, errors = zip(*YIELDS.values(), strict=True)
    axes.bar(list(YIELDS), means, 0.6, yerr=errors, capsize=6, color="#8fb8de", edgecolor="black")
    axes.set(ylabel="Grain yield (t/ha)", ylim=(0, 8))


def draw_spectra(axes: Axes) -> None:
    shifts = np.linspace(200, 1600, 1401)
    for row, (name, peaks) in enumerate(PEAKS.items()):
        trace = sum(height / (1 + ((shifts - centre) / width) ** 2) for centre, height, width in peaks)
        axes.plot(shifts, trace + 1.2 * row, color=f"C{row}")
        axes.text(1580, 1.2 * row + 0.12, name, ha="right", color=f"C{row}")
    axes.set(xlabel="Raman shift (1/cm)", ylabel="Intensity (a.u.)", yticks=[], xlim=(200, 1600))


def trial() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each arm's times in order, and whether each is that of an event."""
    chance, arms = np.random.default_rng(7), {}
    for name, hazard in HAZARDS.items():
        deaths = chance.exponential(1 / hazard, ARM_SIZE)
        exits = np.minimum(chance.exponential(150, ARM_SIZE), chance.uniform(32, 38, ARM_SIZE))
        order = np.argsort(np.minimum(deaths, exits))
        arms[name] = np.minimum(deaths, exits)[order], (deaths <= exits)[order]
    return arms


def draw_survival(axes: Axes) -> None:
    for row, (name, (times, events)) in enumerate(trial().items()):
        survival = np.cumprod(1 - events / np.arange(ARM_SIZE, 0, -1))
        axes.step([0, *times], [1, *survival], where="post", color=f"C{row}", label=name)
        axes.plot(times[~events], survival[~events], "|", color=f"C{row}", markersize=8)
        height = -0.3 - 0.08 * row
        axes.text(-0.06, height, name, ha="right", transform=axes.transAxes)
        for month in MONTHS:
            axes.text(month, height, str((times >= month).sum()), ha="center", transform=axes.get_xaxis_transform())
    axes.text(-0.19, -0.22, "Number at risk", weight="bold", transform=axes.transAxes)
    axes.set(xlabel="Time (months)", ylabel="Overall survival", xticks=MONTHS, xlim=(0, 39), ylim=(0, 1.04))
    axes.legend(frameon=False)


if __name__ == "__main__":
    for stem, draw in (("yield", draw_yields), ("spectra", draw_spectra), ("survival", draw_survival)):
        figure = Figure(figsize=(6.4, 4.6), layout="tight")
        draw(figure.subplots())
        figure.savefig(Path(__file__).with_name(f"{stem}.png"), dpi=120, metadata={"Software": None})
