"""A verdict in plain sentences."""

from typing import get_args

from vizextract.factcheck.findings import Contradiction, Evidence, Outcome
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.wording import counted, joined
from vizextract.model.chart import Chart

NAMES: dict[Outcome, str] = {
    "contradicted": "Contradicted",
    "misleading": "Misleading",
    "inconclusive": "Inconclusive",
    "supported": "Supported",
    "no_findings": "No findings",
}
MEANINGS: dict[Outcome, str] = {
    "contradicted": "the chart disagrees with its source or with a claim, by more than reading it can explain",
    "misleading": "the way that the chart is drawn distorts its numbers, even if they are right",
    "inconclusive": "something could not be read or matched reliably, so the chart is neither cleared nor accused",
    "supported": "what was compared agrees, and no distortion was found; it does not show that the source is true",
    "no_findings": "no distortion was found in the drawing; without a source the numbers may still be false",
}
WRONG_TABLE = "No value agrees at all, so this may be the wrong table."
_FAULTS = {
    "value_mismatch": "shows numbers that differ from its source",
    "relation_mismatch": "shows another trend than the source has",
    "names_swapped": "has its series' names swapped",
    "series_not_in_source": "shows a series that its source lacks",
    "truncated_axis": "its bars do not start at zero",
    "inverted_axis": "an axis runs backwards",
    "dual_axis": "it sets two scales against each other",
    "uneven_ticks": "an axis has uneven steps",
    "label_mismatch": "its marks contradict their labels",
    "cherry_picked_range": "it shows only a part of the data that tells another story",
    "points_omitted": "it leaves out values that matter",
}


def nothing_agrees(evidence: Evidence) -> bool:
    """Whether values were compared, none agrees, and neither units nor swapped names explain that."""
    explained = any(finding.kind == "names_swapped" for finding in evidence.findings) or evidence.units_conflict
    return (
        sum(link.compared for link in evidence.links) > 0
        and not explained
        and not any(link.agreeing for link in evidence.links)
    )


def _contradiction(evidence: Evidence) -> str:
    kinds = dict.fromkeys(finding.kind for finding in evidence.findings if finding.kind in get_args(Contradiction))
    faults = [_FAULTS[kind] for kind in kinds if kind != "claim_mismatch"]
    if not faults:
        return "A claim about the chart is false."
    if nothing_agrees(evidence):
        return "None of the chart's values agrees with the source, so the chart is false or this is the wrong table."
    return f"The chart {joined(faults)}" + (", and a claim about it is false." if "claim_mismatch" in kinds else ".")


def summary(outcome: Outcome, evidence: Evidence, claims: int) -> str:
    if outcome == "contradicted":
        return _contradiction(evidence)
    if outcome == "misleading":
        faults = dict.fromkeys(_FAULTS[finding.kind] for finding in evidence.findings)
        return f"The chart misleads, because {joined(list(faults))}."
    if outcome == "inconclusive":
        questions = counted(len(set(evidence.doubts)), "question")
        return f"The chart could be neither confirmed nor faulted, as {questions} stayed open."
    if outcome == "no_findings":
        return "Nothing in the drawing was found to mislead, but without a source its numbers were not checked."
    held = "the claim holds" if claims == 1 else f"all {claims} claims hold"
    if not evidence.links:
        return f"As the chart is drawn, {held}, but without a source its numbers were not checked."
    compared = counted(sum(link.compared for link in evidence.links), "value")
    return f"The chart agrees with its source in the {compared} compared" + (f", and {held}." if claims else ".")


def reliability(chart: Chart | None) -> str:
    """How far the numbers that were read off the picture can be trusted."""
    if chart is None or chart.status == "uncalibrated":
        return "No numbers could be read off the picture."
    if Trust(chart).edited:
        return "A person edited this reading, so its numbers need not be those of the picture."
    if chart.status == "verified":
        said = "The numbers were read off the picture, redrawn and found to match it, to about 1% of an axis."
        return said + (" A person then edited the reading's text." if chart.reader == "person" else "")
    doubts = counted(len(chart.doubts), "doubt")
    return f"The numbers were read off the picture with {doubts}; nothing that is in doubt is held against the chart."
