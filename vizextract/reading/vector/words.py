"""A document's letters as lines of text."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Letters
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import TextBox
from vizextract.reading.text.reader import Reading
from vizextract.reading.text.spelling import LOWER, RAISE

# Lengths are in ems.
ASCENT, DESCENT = 0.82, 0.18
SCRIPT_SIZE, RAISED, LOWERED = 0.9, 0.2, 0.08
SPACE = 0.14  # a gap that is wider than the line's usual one by so much is a space
NEXT_WORD, NEXT_OWN_WORD = 0.5, 0.95  # the widest gap in a line: to other text, and to text written in the same go
SAME_DIRECTION = 0.995  # a cosine
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_GROUPED = re.compile(r"[-−]?\d{1,3}( \d{3})* (?:\d00|[27]50)")


@dataclass(eq=False)
class Word:
    """One line of text. `read` gives what it may say, likeliest first; it is called once, and only if needed.

    `own` says that the text is the document's, and not a recogniser's. `role` is None until something claims it.
    """

    quad: Array
    read: Callable[[], list[Reading]]
    own: bool = True
    role: Role | None = None
    box: Box = field(init=False)
    em: float = field(init=False)
    direction: Array = field(init=False)

    def __post_init__(self) -> None:
        line = TextBox(self.quad, Role.OTHER)
        self.box, self.em, self.direction = line.box, line.em, line.frame[:, 0]

    @cached_property
    def readings(self) -> list[Reading]:
        return self.read()

    @property
    def text(self) -> str:
        return self.readings[0].text

    @cached_property
    def value(self) -> float | None:
        """The number that it is."""
        if self.length > 9 * self.em:
            return None
        number = parse_number(self.text)
        return parse_number(self.text, ",") if number is None else number

    @property
    def length(self) -> float:
        return float(np.hypot(*(self.quad[1] - self.quad[0])))

    @property
    def level(self) -> bool:
        return bool(self.direction[0] > 0.98)

    @property
    def upright(self) -> bool:
        return bool(abs(self.direction[1]) > 0.98)

    def line(self) -> TextBox:
        return TextBox(self.quad, Role.OTHER if self.role is None else self.role)


def quad_of(direction: Array, start: float, end: float, baseline: float, em: float) -> Array:
    """The corners of a line whose places are measured along `direction`, and down its letters."""
    box = Box(start, baseline - ASCENT * em, max(end, start + em / 10), baseline + DESCENT * em)
    return np.asarray(box.quad @ np.array([direction, (-direction[1], direction[0])]))


@dataclass
class _Run:
    """Letters on one baseline with no gap, or a line of several such. Places are in the frame of their direction."""

    letters: list[int]
    start: float
    end: float
    baseline: float
    em: float


class _Setting:
    """The letters of one direction."""

    def __init__(self, letters: Letters, chosen: Array) -> None:
        self.letters, self.direction = letters, letters.directions[chosen[0]]
        frame = np.array([self.direction, (-self.direction[1], self.direction[0])]).T
        starts, baselines = (letters.origins @ frame).T
        ends = np.maximum(2 * (letters.centres @ frame)[:, 0] - starts, starts)
        self.starts, self.ends, self.baselines = starts.tolist(), ends.tolist(), baselines.tolist()
        self.sizes, self.chosen = letters.sizes.tolist(), chosen.tolist()

    def _runs(self) -> list[_Run]:
        runs: list[_Run] = []
        spaced = False
        for index in self.chosen:
            start, baseline, em = self.starts[index], self.baselines[index], self.sizes[index]
            if self.letters.text[index].isspace():
                spaced = True
                continue
            last = runs[-1] if runs else None
            level = last and abs(last.baseline - baseline) < 0.05 * em and abs(last.em - em) < 0.02 * em
            spaced |= bool(
                last
                and self.letters.text[index] == self.letters.text[last.letters[0]] == "−"
                and self.letters.text[last.letters[-1]].isdigit()
            )
            if (
                last
                and level
                and not spaced
                and self.starts[last.letters[-1]] - 0.1 * em < start < last.end + SPACE * em
            ):
                overlaid = (
                    start < (self.starts[last.letters[-1]] + last.end) / 2
                    and self.letters.numbers[index] != self.letters.numbers[last.letters[-1]]
                )
                if overlaid and self.letters.text[index] == self.letters.text[last.letters[-1]]:
                    continue
                last.letters.append(index)
                last.end = max(last.end, self.ends[index])
            else:
                runs.append(_Run([index], start, self.ends[index], baseline, em))
            spaced = False
        return runs

    def _goes_on(self, line: _Run, run: _Run) -> bool:
        em, gap = max(line.em, run.em), run.start - line.end
        rise = (line.baseline - run.baseline) / em * (1 if line.em >= run.em else -1)
        if (
            gap > NEXT_OWN_WORD * em
            or gap < -0.75 * em
            or not -0.5 < rise < (0.9 if run.em < SCRIPT_SIZE * line.em and gap > -0.2 * em else 0.7)
        ):
            return False
        if min(line.em, run.em) < SCRIPT_SIZE * em and abs(rise) > LOWERED:
            return gap < (0.3 if run.em < line.em else 0.1) * em and min(line.em, run.em) > 0.45 * em
        if abs(rise) > LOWERED:  # a script of full size
            return -0.25 * em < gap < 0.1 * em and abs(rise) < 0.55
        before, after = line.letters[-1], run.letters[0]
        if (gap > SPACE * em or self.letters.text[after] == "−") and self._are_two_numbers(line, run):
            return False
        together = self.letters.numbers[before] == self.letters.numbers[after] or self.letters.text[after - 1].isspace()
        unit = self.letters.text[after] in "°%=" or self.letters.text[before] == "="
        return gap < (NEXT_OWN_WORD if unit or (together and 0 < after - before < 4) else NEXT_WORD) * em

    def _are_two_numbers(self, line: _Run, run: _Run) -> bool:
        """Close tick labels are apart, but not the groups of `10 000`, or digits that are spaced out."""
        first, second = self.spelled(line), self.spelled(run)
        if parse_number(first) is None or parse_number(second) is None:
            return False
        gap = (run.start - line.end) / line.em
        return gap > 0.4 or not (
            _GROUPED.fullmatch(f"{first} {second}") or len(second) == 1 and first[0] != "−" and gap < 0.22
        )

    def lines(self) -> list[_Run]:
        lines: list[_Run] = []
        reached: list[_Run] = []
        for run in sorted(self._runs(), key=lambda run: run.start):
            reached = [line for line in reached if run.start - line.end < 2 * max(line.em, run.em)]
            near = [
                line for line in reached if abs(line.baseline - run.baseline) < line.em and self._goes_on(line, run)
            ]
            if not near:
                lines.append(run)
                reached.append(run)
                continue
            line = min(near, key=lambda line: abs(line.baseline - run.baseline))
            again = self.letters.text[run.letters[0]] == self.letters.text[line.letters[-1]] and len(run.letters) == 1
            if again and run.start < (self.starts[line.letters[-1]] + line.end) / 2:  # written twice, as for bold
                continue
            line.letters, line.end = line.letters + run.letters, max(line.end, run.end)
            if run.em > line.em * 1.05:
                line.baseline, line.em = run.baseline, run.em
        return lines

    def spelling(self, line: _Run) -> list[str]:
        """Each letter, raised or lowered as it is drawn, after its space if it has one."""
        gaps = [0.0] + [(self.starts[b] - self.ends[a]) / line.em for a, b in pairwise(line.letters)]
        tracking = min(max(sorted(gaps[1:])[(len(gaps) - 1) // 3], 0), 0.4) if len(gaps) > 5 else 0
        written: list[str] = []
        for index, gap in zip(line.letters, gaps, strict=True):
            rise = (line.baseline - self.baselines[index]) / line.em
            shifted = self.sizes[index] < SCRIPT_SIZE * line.em or abs(rise) > 0.25
            script = {} if not shifted else RAISE if rise > RAISED else LOWER if rise < -LOWERED else {}
            after_space = bool(written) and self.letters.text[index - 1].isspace() and gap > 0.02
            spaced = (gap > tracking + SPACE or after_space) and not script
            written.append(" " * spaced + self.letters.text[index].translate(script).translate(_LIGATURES))
        return written

    def spelled(self, line: _Run) -> str:
        return "".join(self.spelling(line))


Proofreader = Callable[[Array, list[str], list[bool]], list[Reading]]  # a quad, its letters, and which are doubtful


def written_words(letters: Letters, proofread: Proofreader) -> Iterator[Word]:
    left = np.flatnonzero(letters.sizes > 1)
    while len(left):
        parallel = letters.directions[left] @ letters.directions[left[0]] > SAME_DIRECTION
        setting, left = _Setting(letters, left[parallel]), left[~parallel]
        for line in setting.lines():
            quad = quad_of(setting.direction, line.start, line.end, line.baseline, line.em)
            spelling, doubtful = setting.spelling(line), letters.doubtful[line.letters].tolist()

            def read(
                quad: Array = quad, spelling: list[str] = spelling, doubtful: list[bool] = doubtful
            ) -> list[Reading]:
                return proofread(quad, spelling, doubtful) if any(doubtful) else [Reading("".join(spelling), 1.0)]

            yield Word(quad, read)


def usual_em(words: list[Word], default: float) -> float:
    return float(np.median([word.em for word in words])) if words else default
