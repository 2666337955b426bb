"""A chart in a few words, for a terminal, a report or an assistant."""

from vizextract.model.chart import Axis, Chart, Series


def series_names(chart: Chart) -> list[str]:
    """An unnamed series goes by its number, as in the chart's reasons."""
    return [series.name or f"Series {number}" for number, series in enumerate(chart.series, 1)]


def axes_of(chart: Chart) -> dict[str, Axis]:
    """The axes that a chart has, by their short names."""
    axes = {name: getattr(chart, f"{name}_axis") for name in ("x", "x2", "y", "y2", "y3", "z")}
    return {name: axis for name, axis in axes.items() if axis}


def axis_words(chart: Chart) -> dict[str, str]:
    """Each axis' label and scale. A pie has none."""
    if any(series.mark == "pie" for series in chart.series):
        return {}
    return {name: f"{axis.label or '(no label)'} [{axis.scale or 'not read'}]" for name, axis in axes_of(chart).items()}


def has_trend(series: Series) -> bool:
    return series.mark not in ("pie", "cell")


def details_of(series: Series) -> list[str]:
    """What a series has beside its points, each with its number."""
    counts = {
        "error bar": sum(bool(bar) for bars in (series.y_errors, series.x_errors) for bar in bars or ()),
        "single observation": sum(map(len, series.samples or ())),
        "outlier": sum(map(len, series.outliers or ())),
        "pooled estimate": len(series.pooled or ()),
        "censor mark": len(series.censored or ()),
    }
    details = [f"{count} {name}{'' if count == 1 else 's'}" for name, count in counts.items() if count]
    if series.at_risk:
        details.append(f"numbers at risk from {series.at_risk[0][1]} to {series.at_risk[-1][1]}")
    if values := [z for z in series.z or () if z is not None]:
        details.append(f"z from {min(values):g} to {max(values):g}")
    return details
