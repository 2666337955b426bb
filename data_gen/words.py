"""Random text of the kinds that charts carry."""

import string
from random import Random

WORDS = """
time temperature pressure growth rate thickness concentration energy density number of cycles mass ratio
frequency voltage current intensity length depth distance speed yield stress strain dose plasma response
share revenue sales price income population percent total annual average mean relative year month age
country region group in by per for and the with million billion dollars respondents users exports output
control treated model theory measured simulation experiment sample baseline high low men women north
south urban rural coal gas wind solar other index score count value level weight height flow loss error
accuracy efficiency absorbance wavelength biomass activity expression survival market production quarter
leaf root shoot soil plant species treatment fertilizer nitrogen abundance richness cells protein patients placebo
liver kidney serum uptake content dry net wild type mutant vehicle etch film binding shift Raman drain gain
France Japan Brazil Kenya Canada India Germany Mexico Egypt Norway Chile Poland United States Kingdom
""".split()
UNITS = "nm s h min % °C K eV mg/L µg/ml m² cm⁻¹ kg a.u. mA/cm² MPa Hz days $ km/h Å mol⁻¹ V g/cm³ USD".split()
UNITS += ["g m⁻²", "mg g⁻¹", "µmol m⁻² s⁻¹", "kg ha⁻¹ yr⁻¹", "10⁻⁸ A", "Ω cm", "Å/cycle", "arb. units", "ng/cm²"]
FORMULAS = "SiO₂ Al₂O₃ H₂O CO₂ TiN O₂ N₂ CH₄ ZnO Fe Cu NH₃ Tₓ ΔG α β σ λ SiNₓ HfO₂ R² log₁₀ pH x y t T".split()
CODES = """C N P K NP NK PK NPK CK CT W H L M F O I II III IV A B D E R S T U X +N +P −P +NP N+P N0 N1 N2 P0 P1 0N 1 2 0
WT KO Ctrl Control Con Low High Mid Pre Post Yes No − + +/+ −/− LN HN Amb Sham All Dry Wet Old a b c i l""".split()
SURNAMES = "Lee Novak Smith Haddad Rossi Chen Becker Patel Garcia Kim Olsen Mendes Ito Yilmaz Brown Wang".split()
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()


def scramble(rng: Random, shortest: int = 3, longest: int = 12) -> str:
    return "".join(rng.choices(string.ascii_letters, k=rng.randint(shortest, longest)))


def phrase(rng: Random, fewest: int, most: int) -> str:
    words = rng.choices(WORDS, k=rng.randint(fewest, most))
    if rng.random() < 0.15:
        words[rng.randrange(len(words))] = rng.choice([*FORMULAS, str(rng.randint(1, 2030))])
    text = " ".join(words)
    return rng.choices([text[0].upper() + text[1:], text.title(), text.upper(), text], [6, 2, 1, 1])[0]


def axis_label(rng: Random) -> str:
    name = rng.choice(FORMULAS) if rng.random() < 0.12 else phrase(rng, 1, rng.choice([1, 2, 3, 5]))
    return name + rng.choice(["", "", " ({})", " ({})", " ({})", " [{}]", " / {}", ", {}"]).format(rng.choice(UNITS))


def note(rng: Random) -> str:
    number = f"{rng.uniform(0, 10 ** rng.randint(0, 3)):.{rng.randint(0, 3)}f}"
    return rng.choice(
        [
            phrase(rng, 1, 4),
            f"{rng.choice(FORMULAS)} = {number} {rng.choice(UNITS)}",
            f"y = {number}x + {rng.random():.2f}",
            f"{rng.choice(['p', 'P', 'R²', 'r', 'n'])} {rng.choice('=<')} {rng.random() / 10:.3f}",
            f"{rng.choice(CODES)} × {rng.choice(CODES)}{rng.choice([' *', '**', ': ***', ' ns'])}",
            f"{number} {rng.choice(UNITS)}",
            rng.choice(FORMULAS),
        ]
    )


def _distinct(options: list[list[str]], rng: Random) -> list[str]:
    names = rng.choice(options)
    return [name if name not in names[:index] else f"{name} {index}" for index, name in enumerate(names)]


def codes(rng: Random, count: int) -> list[str]:
    """Names of a letter or a few, such as experiments give their treatments."""
    return rng.sample(CODES, count) if count <= len(CODES) else [str(index) for index in range(count)]


def studies(rng: Random, count: int) -> list[str]:
    form = rng.choice(["{} {}", "{} et al. {}", "{} ({})", "{}, {}"])
    return [form.format(rng.choice(SURNAMES), year) for year in rng.sample(range(1970, 2026), min(count, 56))]


def series_names(rng: Random, count: int) -> list[str]:
    stem, unit, step = phrase(rng, 1, 1), rng.choice(UNITS), rng.choice([0.1, 0.5, 1, 5, 25, 100])
    indices = range(1, count + 1)
    return _distinct(
        [
            *([phrase(rng, 1, most) for _ in indices] for most in (1, 1, 2, 2, 4)),
            [f"{stem} {index}" for index in indices],
            [f"{index * step:g} {unit}" for index in indices],
            [f"{rng.choice(FORMULAS)} = {index * step:g}" for index in indices],
            [rng.choice(FORMULAS) for _ in indices],
            [
                rng.choice([" → ", " + ", " - ", "/", ", "]).join(rng.sample(FORMULAS, rng.randint(2, 4)))
                for _ in indices
            ],
            [f"{phrase(rng, 1, 2)} {rng.choice(['[{}]', '({})']).format(rng.randint(1, 99))}" for _ in indices],
            [rng.choice(["{}", "Q{}", "200{}"]).format(index) for index in indices],
        ],
        rng,
    )


def categories(rng: Random, count: int) -> list[str]:
    year, stem = rng.randint(1950, 2020), rng.choice(["", "", "Q", "T", "Day ", "S"])
    indices = range(count)
    return _distinct(
        [
            *([phrase(rng, 1, most) for _ in indices] for most in (1, 1, 1, 2, 4)),
            *([f"{year + index}" for index in indices] for _ in range(3)),
            [f"{year + index}/{(year + index + 1) % 100:02}" for index in indices],
            [f"{MONTHS[index % 12]} '{(year + index // 12) % 100:02}" for index in indices],
            [f"Q{index % 4 + 1} {year + index // 4}" for index in indices],
            [f"{stem}{index + 1}" for index in indices],
            [f"{10 * index}-{10 * index + 9}" for index in indices],
            [scramble(rng, 1, 3).upper() for _ in indices],
        ],
        rng,
    )
