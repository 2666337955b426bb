"""Draws growth.png, the bundled example, from made-up numbers."""

from pathlib import Path

from matplotlib.figure import Figure

DAYS = [0, 4, 8, 12, 16, 20, 24]
HEIGHTS = {
    "Sunlight": [6.0, 8.5, 13.0, 19.5, 25.0, 28.5, 30.0],
    "Shade": [5.0, 6.5, 8.0, 11.0, 13.5, 16.5, 18.0],
    "Dark": [4.0, 4.2, 3.8, 3.2, 2.6, 2.0, 1.2],
}

if __name__ == "__main__":
    figure = Figure(figsize=(6.4, 4.4), layout="tight")
    axes = figure.subplots()
    for (name, heights), style in zip(HEIGHTS.items(), ["C1o-", "C0s--", "k^:"], strict=True):
        axes.plot(DAYS, heights, style, label=name)
    axes.set(title="Seedling growth", xlabel="Time (days)", ylabel="Height (cm)")
    axes.legend()
    figure.savefig(Path(__file__).with_name("growth.png"), metadata={"Software": None})
