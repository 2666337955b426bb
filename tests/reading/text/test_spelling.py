import pytest
from charts import RISING, X, read
from hypothesis import given
from hypothesis import strategies as st

from vizextract.reading.text.spelling import tidied


@pytest.mark.parametrize(
    ("read_as", "meant"),
    [
        ("27 °℃", "27 °C"),
        ("Al_{2}O_{3} ALD", "Al₂O₃ ALD"),
        ("Co3}O4", "Co3O4"),
        ("m^{-2}", "m⁻²"),
        ("Thrust, Ibf", "Thrust, lbf"),
        ("lndia", "India"),
        ("0–19 years", "0-19 years"),
    ],
)
def test_slips_are_put_right(read_as, meant):
    assert tidied(read_as) == meant


@pytest.mark.parametrize("text", ["ln(x)", "diet_1", "userId", "95% CI", "HCl", "length (m)", "AlN", "{111} plane"])
def test_right_text_is_left_alone(text):
    assert tidied(text) == text


@given(st.from_regex(r"[a-km-z0-9]+( [a-km-z0-9]+)*", fullmatch=True))
def test_plain_words_never_change(text):
    assert tidied(text) == text


def test_raised_and_lowered_digits_and_greek_letters_are_kept():
    def draw(axes):
        axes.plot(X, RISING, "o")
        axes.set_xlabel("CO$_2$ flux (g m$^{-2}$)", fontsize=14)
        axes.set_ylabel("Sample B12 (μm)", fontsize=14)

    chart = read(draw)
    assert chart.x_axis.label.replace(" ", "") == "CO₂flux(gm⁻²)"
    assert (chart.y_axis.label, chart.y_axis.unit) == ("Sample B12 (μm)", "μm")


@pytest.mark.parametrize(
    ("drawn", "label"),
    [
        ("Growth of SiO$_2$", "Growth of SiO₂"),
        ("Al$_2$O$_3$ thickness", "Al₂O₃ thickness"),
        ("Current (10$^{-8}$ A)", "Current (10⁻⁸ A)"),
        ("Yield (kg ha$^{-1}$ yr$^{-1}$)", "Yield (kg ha⁻¹ yr⁻¹)"),
        ("α = 0.05, p75, 25 °C, 9%", "α = 0.05, p75, 25 °C, 9%"),
    ],
)
def test_labels_are_read_as_drawn(drawn, label):
    chart = read(lambda axes: (axes.plot(X, RISING, "o"), axes.set_xlabel(drawn, fontsize=13)))
    assert chart.x_axis.label.replace(" ", "") == label.replace(" ", "")
