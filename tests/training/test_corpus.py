"""Vector figures as labelled pictures."""

import csv

import numpy as np
from reading.vector.drawn import saved

from training.corpus import label_folder, write_credits
from training.labelled import load
from vizextract.geometry import sample
from vizextract.reading.layout.maps import Role


def sound(axes):
    axes.plot([1, 2, 3], [4, 9, 7], "rs-", label="Oats")
    axes.bar([1, 2, 3], [1, 3, 2], color="b", label="Rye")
    axes.set(xlabel="Year")
    axes.legend()


def unexplained(axes):
    sound(axes)
    axes.fill([1, 2, 1.5, 2, 1], [5, 5.5, 6, 7, 8], "g")


def test_only_sound_figures_are_kept_and_their_labels_lie_on_their_ink(tmp_path):
    for draw in (sound, unexplained):
        (tmp_path / f"{draw.__name__}.pdf").write_bytes(saved(draw))
    (tmp_path / "index.csv").write_text("file,licence\nsound.pdf,CC BY\n")
    write_credits(label_folder(tmp_path, out := tmp_path / "out"), tmp_path, out)
    rows = list(csv.DictReader((out / "credits.csv").read_text().splitlines()))
    assert rows == [{"picture": "sound-1.png", "file": "sound.pdf", "licence": "CC BY"}]

    figure = load(out / "sound-1.png")
    roles = {text.text: text.role for text in figure.labels.texts}
    assert (roles["Year"], roles["Oats"], len(figure.labels.swatches)) == (Role.X_LABEL, Role.LEGEND, 2)
    markers = np.vstack([ink.points for ink in figure.labels.inks if ink.kind == "marker"])
    (bars,) = (ink.points for ink in figure.labels.inks if ink.kind == "bar")
    assert sample(figure.image, markers).tolist() == [[255, 0, 0]] * 4
    assert sample(figure.image, bars.mean(axis=1)).tolist() == [[0, 0, 255]] * 3
