"""Error bars and bands, against the spread that the source gives or that its raw rows have."""

import re
from statistics import NormalDist

import numpy as np

from vizextract.factcheck.findings import Evidence
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.differences import differences, report
from vizextract.factcheck.judging.link_doubts import link_doubt
from vizextract.factcheck.linking.candidates import HALF, SURVIVAL, Fit
from vizextract.factcheck.linking.places import FAR
from vizextract.geometry import Array
from vizextract.reading.text.caption_facts import error_bar_meaning

MUCH = 1.3  # the ratio of lengths from which an error bar is plainly wrong
FEWEST_WRONG = 2  # error bars, that a finding needs
USUAL = ("SD", "SEM", "95% CI", "2 SD", "2 SEM", "90% CI", "99% CI", "IQR", "range")
_MEANING = re.compile(r"(?:(?P<size>[\d.]+)%? )?(?P<kind>\w+)")

Ends = Array  # (2, n): the low and the high end at each comparison
Statistics = dict[str, Array]


def _statistics(case: Case, fit: Fit) -> Statistics:
    """In the source's units, at each comparison."""
    candidate = fit.candidate
    if candidate.aggregate in ("mean", "median"):
        groups = [candidate.observations[at] for at in fit.agreement.counterparts]
        ends = np.array([np.quantile(group, [0, 0.25, 0.75, 1]) for group in groups]).T
        known = dict(zip(("min", "Q1", "Q3", "max"), ends, strict=True))
        known["SD"] = np.array([group.std(ddof=1) if len(group) > 1 else np.nan for group in groups])
        known["n"] = np.array([len(group) for group in groups], float)
    else:
        known = {} if candidate.aggregate else {name: fit.stored_at(one) for name, one in case.statistics(fit).items()}
    if "n" in known:
        root = np.sqrt(np.where(known["n"] > 0, known["n"], np.nan))
        known = {"SEM": known["SD"] / root} | known if "SD" in known else known
        known = {"SD": known["SEM"] * root} | known if "SEM" in known else known
    return known


def _given(known: Statistics, middle: Array) -> list[Ends]:
    """The ends that the source states without saying what they mean."""
    ends = [np.array([known[low], known[high]]) for low, high in [("low", "high")] if {low, high} <= known.keys()]
    ends += [
        np.array([middle - low, middle + high]) for low, high in ends
    ]  # as distances, the way matplotlib takes them
    return ends + [middle + np.outer([-1, 1], known[name]) for name in ("CI", "error") if name in known]


def _meant(meaning: str, known: Statistics, middle: Array) -> list[Ends]:
    """The ends that a meaning such as `2 SD` may have. None can be known where the list is empty."""
    found = _MEANING.fullmatch(meaning)
    kind, size = (found["kind"], float(found["size"] or 0)) if found else ("", 0)
    if kind in ("IQR", "range"):
        low, high = ("Q1", "Q3") if kind == "IQR" else ("min", "max")
        return [np.array([known[low], known[high]])] if {low, high} <= known.keys() else []
    lengths = [known[kind] * (size or 1)] if kind in ("SD", "SEM") and kind in known else []
    if kind == "CI" and "SEM" in known:
        level = 0.5 + (size or 95) / 200
        lengths = [known["SEM"] * NormalDist().inv_cdf(level)]
        if "n" in known:
            from scipy.special import stdtrit

            lengths.append(known["SEM"] * stdtrit(known["n"] - 1, level))
    return [middle + np.outer([-1, 1], length) for length in lengths]


def _stated(case: Case, fit: Fit) -> list[str]:
    """What the chart says its error bars are. A caption may name several, for several panels."""
    texts = (fit.drawn.series.name, fit.drawn.label, case.chart.title)
    said = next(filter(None, (error_bar_meaning(f"mean {text}") for text in texts if text)), case.chart.error_bars)
    return said.split(" or ") if said else []


def _nearest(fit: Fit, drawn: Ends, options: list[Ends]) -> tuple[Ends, Array, float]:
    """The option that most ends agree with, which ends differ from it, and the share of the bars that agree."""
    best = None
    for ends in map(fit.conversion, options):
        compared = np.isfinite(drawn + ends)
        gaps = np.where(compared, abs(fit.drawn.y_gauge(drawn) - fit.drawn.y_gauge(ends)), 0)
        if compared.any() and (best is None or gaps.clip(max=2 * FAR).sum() < best[0]):
            wrong = gaps > FAR
            best = gaps.clip(max=2 * FAR).sum(), ends, wrong, 1 - wrong.any(axis=0).sum() / compared.any(axis=0).sum()
    return best[1:] if best else (drawn, np.zeros(drawn.shape, bool), 0.0)


def judge_error_bars(case: Case, fit: Fit, evidence: Evidence) -> None:
    series, name = fit.drawn.series, fit.drawn.name
    if not series.y_errors:
        return
    drawn = np.array([fit.drawn_at(end) for end in np.array([bar or (None, None) for bar in series.y_errors], float).T])
    known = {} if fit.candidate.aggregate == SURVIVAL else _statistics(case, fit)
    middle, stated = fit.candidate.data[1][fit.agreement.counterparts], _stated(case, fit)
    meant = [ends for meaning in stated for ends in _meant(meaning, known, middle)]
    given, usual = _given(known, middle), {meaning: _meant(meaning, known, middle) for meaning in USUAL}
    options = meant or given + ([] if stated else [ends for own in usual.values() for ends in own])
    ends, wrong, share = _nearest(fit, drawn, options + given * any("CI" in meaning for meaning in stated))
    other = next((meaning for meaning, own in usual.items() if _nearest(fit, drawn, own)[2] == 1), None)
    if not wrong.any():
        if share:
            evidence.notes.append(f"The error bars of {name!r} agree with the source.")
        elif other:
            evidence.doubts.append(
                f"The error bars of {name!r} are said to be {stated[0]}, but match the source's {other}."
            )
        else:
            evidence.notes.append(
                f"The error bars of {name!r} were not checked, as the source does not give their spread."
            )
        return
    unless = link_doubt(case, fit) or case.trust.values(series, excused=())
    if not meant and share < HALF:
        unless = unless or "they may show another measure of spread than the source's"
    lengths = abs(drawn - fit.agreement.drawn), abs(ends - fit.agreement.source)
    plainly = wrong & (np.maximum(*lengths) >= MUCH * np.minimum(*lengths))
    if plainly.any(axis=0).sum() < min(FEWEST_WRONG, len(middle)):
        unless = unless or "the reader may have taken another mark for a bar's end"
    listed = differences(case, fit, "error bar's low end", drawn[0], ends[0], wrong[0])
    listed += differences(case, fit, "error bar's high end", drawn[1], ends[1], wrong[1])
    said = f"The error bars of {name!r} differ from the source's {' or '.join(stated) if meant else 'spread'}"
    said += f", and match its {other}" if other else f" at {wrong.any(axis=0).sum():,} of {len(middle):,} points"
    report(series.name, said, listed, unless, evidence)
