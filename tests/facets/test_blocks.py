from vizextract.facets.blocks import join_words, legend_entries, paragraphs
from vizextract.facets.maps import Role
from vizextract.facets.panel import TextBox
from vizextract.geometry import Box


def text(left, top, width, role=Role.LEGEND):
    return TextBox(Box(left, top, left + width, top + 10).quad, role)


def test_words_of_a_line_are_joined_but_tick_labels_are_not():
    (line,) = join_words([text(0, 0, 30, Role.TITLE), text(35, 0, 20, Role.TITLE)], [])
    assert line.box == (0, 0, 55, 10)
    assert len(join_words([text(0, 0, 30, Role.X_TICK), text(35, 0, 20, Role.X_TICK)], [])) == 2


def test_close_lines_make_one_paragraph():
    lines = [text(0, 0, 80), text(10, 12, 60), text(0, 50, 80)]
    assert paragraphs(lines) == [tuple(lines[:2]), (lines[2],)]


def test_swatches_pair_with_the_text_on_either_side():
    names = [text(30, 0, 40), text(30, 14, 40)]
    for left in (5, 75):
        swatches = [Box(left, top, left + 20, top + 6) for top in (2, 16)]
        assert [(entry.text, entry.swatch) for entry in legend_entries(names, swatches)] == [
            ((name,), swatch) for name, swatch in zip(names, swatches, strict=True)
        ]
