from vizextract.geometry import Box
from vizextract.reading.layout.blocks import join_words, legend_entries, paragraphs
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import TextBox
from vizextract.reading.layout.roles import with_whole_axes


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


def test_a_swatch_beside_the_middle_of_a_wrapped_name_takes_all_of_it():
    lines = [text(30, top, 40) for top in (0, 12, 24, 40, 52)]
    entries = legend_entries(lines, [Box(5, 14, 25, 20), Box(5, 48, 25, 54)])
    assert [entry.text for entry in entries] == [tuple(lines[:3]), tuple(lines[3:])]


def test_a_subscript_is_joined_to_its_word():
    (line,) = join_words([text(0, 0, 30), text(31, 6, 6)], [])
    assert (line.box.right, line.box.bottom) == (37, 14)


def test_text_that_is_flush_with_tick_labels_is_one_of_them():
    ticks = [text(10, top, 30, Role.Y_TICK) for top in (10, 40, 70)]
    flush, inside = text(0, 100, 40), text(80, 100, 40)
    roles = [line.role for line in with_whole_axes([*ticks, flush, inside], Box(45, 0, 200, 130))]
    assert roles == [Role.Y_TICK] * 4 + [Role.LEGEND]
