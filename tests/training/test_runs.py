import csv
import hashlib
import json
import os
import runpy
import socket
import subprocess
import sys
import time
from random import Random

import numpy as np
import pytest
import torch
from matplotlib.figure import Figure

from data_gen.settings import Settings
from training import monitor
from training.__main__ import main
from training.export import export
from training.learned import generated_series, learned_task
from training.learner import Learner
from training.networks import MarkNet, adopt
from training.tasks import TASKS
from training.team import Team
from training.verifier import fit
from vizextract import extract
from vizextract.networks import Models
from vizextract.relations.learned import portrait, predicted
from vizextract.relations.report import functions_in

QUICK = ["--workers", "0", "--threads", "1", "--validation", "1"]
ONE_STEP = ["--minutes", "1e-6"]


def entry(folder, network):
    return json.loads((folder / "manifest.json").read_text())["networks"][network]


def train(folder, network, *options):
    main([network, "--out", str(folder), *QUICK, *map(str, options)])
    return entry(folder, network)


def logged(folder, network):
    with open(folder / f"{network}.log.csv") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing the curves takes longer than a test's training."""
    monkeypatch.setattr(monitor, "_curves", lambda history: Figure((1, 1)))
    monkeypatch.setattr(monitor, "_samples", lambda tiles: Figure((1, 1)) if tiles else None)


@pytest.fixture(scope="module")
def own_charts(root, tmp_path_factory):
    folder, labeller = tmp_path_factory.mktemp("own"), runpy.run_path(root / "examples" / "label_charts.py")
    for seed in range(2):
        labeller["draw"](axes := Figure(layout="tight", dpi=(100, 160)[seed]).subplots(), np.random.default_rng(seed))
        labeller["save"](axes, folder / f"{seed}.png")
    return folder


def test_every_network_is_fine_tuned_into_a_folder_that_reads_at_once(tmp_path, root, example, own_charts, undrawn):
    for network, task in TASKS.items():
        tuning = ["--charts", own_charts, "--mix", 0] if task.needs else ["--start", root / "models"]
        assert train(tmp_path, network, *ONE_STEP, *tuning)["sha256"] != entry(root / "models", network)["sha256"]
    own = root / "examples" / "my_relations.py"
    classes = train(tmp_path, "learned", *ONE_STEP, "--relations", own, "--set", "points=8")["classes"]
    assert classes == {"rebounds": [False, True], "higher_half": ["first", "neither", "second"]}
    assert all(entry(tmp_path, network)["steps"] == 1 for network in TASKS)
    (chart,) = extract(example, models=tmp_path).charts
    assert [series.relation for series in chart.series] == ["increasing", "increasing", "decreasing"]
    assert all(set(series.predicted) == set(classes) for series in chart.series)


def test_a_run_goes_on_until_its_budget_is_spent_and_only_as_the_same_run(tmp_path, undrawn, capsys):
    steps = [train(tmp_path, "relations", "--minutes", 10, "--slice", 1e-6)["steps"] for _ in range(2)]
    assert steps + [train(tmp_path, "relations", *ONE_STEP)["steps"]] == [1, 2, 2]
    assert [row["step"] for row in logged(tmp_path, "relations")] == ["0", "1", "2"]
    for damage, message in ((False, "another --seed"), (True, "is damaged")):
        if damage:
            (tmp_path / "relations.checkpoint").write_bytes(b"half")
        with pytest.raises(SystemExit):
            train(tmp_path, "relations", *ONE_STEP, "--seed", 1)
        assert message in capsys.readouterr().err


BARE = """
import runpy, sys
for name in "onnxruntime pypdfium2 pypdf pandas pyarrow openpyxl pydantic rich typer scipy resvg_py lap".split():
    sys.modules[name] = None
sys.modules["vizextract_models"] = None
runpy.run_module("training", run_name="__main__")
"""


def test_a_run_on_a_bare_machine_is_killed_and_goes_on(tmp_path, root, undrawn):
    command = [sys.executable, "-c", BARE, "relations", "--out", tmp_path, *QUICK, "--minutes", "10", "--every", "0.1"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "relations.samples.png").exists():
            time.sleep(0.05)
        process.kill()
    assert (tmp_path / "relations.curves.png").stat().st_size > 5000
    step = torch.load(tmp_path / "relations.checkpoint")["progress"]["step"]
    assert train(tmp_path, "relations", "--minutes", 10, "--slice", 1e-6)["steps"] == step + 1 > 1
    assert 0 <= float(logged(tmp_path, "relations")[-1]["validation accuracy"]) <= 1


RANK = """
import os, sys, time, types, torch
from training import __main__ as command, learner, loop

def train(run, team):
    if team.rank:  # its clock stands still, so it would never stop by itself
        loop.time = types.SimpleNamespace(monotonic=lambda: 0.0, process_time=time.process_time)
    step, seen = learner.Learner.step, []
    learner.Learner.step = lambda self, batch, pace: seen.append(batch["input"].sum()) or step(self, batch, pace)
    network, facts = loop.train(run, team)
    torch.save((seen, torch.cat([part.flatten() for part in network.parameters()])), run.folder / str(team.rank))
    return network, facts

command.train, loop.write_log = train, lambda *_: None
command.main(sys.argv[1:])
"""


def test_two_processes_learn_one_network_from_different_charts_and_stop_together(tmp_path, root):
    (script := tmp_path / "rank.py").write_text(RANK)
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    command = [sys.executable, *torchrun, script, "relations", "--out", tmp_path, *QUICK, "--minutes", "0.01"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo", "CUDA_VISIBLE_DEVICES": ""}
    subprocess.run(command, check=True, timeout=600, env=os.environ | loopback | {"PYTHONPATH": str(root)})
    (seen, weights), (other_seen, other_weights) = (torch.load(tmp_path / rank) for rank in "01")
    assert len(seen) == len(other_seen) == entry(tmp_path, "relations")["steps"] and seen[0] != other_seen[0]
    assert torch.equal(weights, other_weights) and entry(tmp_path, "relations")["processes"] == 2


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_half_precision_learns(precision):
    torch.manual_seed(0)
    task = TASKS["relations"]
    learner = Learner(task, Team(torch.device("cpu")), None, getattr(torch, precision))
    batch = {key: torch.as_tensor(array[:8]) for key, array in next(task.batches(iter(()), Random(0))).items()}
    losses = [learner.step(batch, 0.3)["loss"].item() for _ in range(12)]
    assert losses[-1] < losses[0] / 2


@pytest.mark.parametrize("pool", [0, 3])
def test_a_step_takes_several_batches_fresh_or_from_a_pool(tmp_path, undrawn, pool):
    one, two = (train(tmp_path / n, "relations", *ONE_STEP, "--batch", n, "--pool", pool)["samples"] for n in "12")
    assert two == 2 * one


def test_a_wider_network_starts_by_doing_what_a_narrower_one_did():
    torch.manual_seed(0)
    narrow, wide, image = MarkNet(0.5).eval(), MarkNet(0.75).eval(), torch.rand(1, 3, 64, 64)
    adopt(wide, narrow.state_dict())
    assert all(torch.allclose(a, b, atol=1e-4) for a, b in zip(narrow(image), wide(image), strict=True))


@pytest.mark.parametrize(
    ("device", "native", "chosen"), [("cpu", True, "float32"), ("cuda", True, "bfloat16"), ("cuda", False, "float16")]
)
def test_precision_suits_the_hardware(monkeypatch, device, native, chosen):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: native)
    assert Team(torch.device(device)).precision("auto") == getattr(torch, chosen)


def test_only_a_terminal_gets_the_progress_bar(capsys, monkeypatch):
    monitor.show_progress(30, 120, 7, torch.tensor(0.5))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monitor.show_progress(30, 120, 7, torch.tensor(0.5))
    assert capsys.readouterr().err.count("25% step 7, loss 0.500, 1:30 left") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("marks --minutes 0", "--minutes must be above 0"),
        ("marks --crop 100", "a multiple of 32"),
        ("glyphs --width 2", "for marks and facets"),
        ("marks --start .", "incomplete"),
        ("marks --charts .", "two or more images"),
        ("marks --set colour=red", "no such attribute"),
        ("marks --set series=9", "series cannot be 9"),
        ("marks --set dark=maybe", "true or false"),
        ("marks --set paper=nocolour", "cannot be drawn"),
        ("marks --config own.py", "not TOML"),
        ("marks --out own.py", "not a folder"),
        ("learned", "--relations FILE"),
        ("learned --relations own.py", "no function that can be learned"),
    ],
)
def test_bad_options_get_one_line(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("training.learned.SURVEY", 50)
    (tmp_path / "own.py").write_text("def mean(x, y): return y.mean()\ndef always(x, y): return True")
    with pytest.raises(SystemExit, match="2"):
        main([*ONE_STEP, *arguments.split()])
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1


def test_the_verifier_weighs_only_what_foretells_trouble():
    inputs = np.random.default_rng(0).random((200, 2))
    weights, bias = fit(inputs, inputs[:, 0] - inputs[:, 1] > 0.2)
    assert weights[0] > 1 and weights[1] == 0 and bias < 0


@pytest.mark.parametrize("network", TASKS)
def test_the_manifest_describes_the_shipped_files(root, network):
    files = [root / "models" / f"{network}.{suffix}" for suffix in ("onnx", "pt")]
    hashes = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    assert entry(root / "models", network)["sha256"] == hashes


def test_an_exported_network_gives_the_answers_that_it_was_taught(tmp_path, root, monkeypatch):
    """The manifest sorts the relations' names, which the file does not."""
    monkeypatch.setattr("training.learned.SURVEY", 50)
    task = learned_task(root / "examples" / "my_relations.py", Settings(), print)
    batch = {key: torch.tensor(array[:1]) for key, array in next(task.batches(iter(()), Random(0))).items()}
    optimiser = torch.optim.Adam((network := task.network().eval()).parameters(), 0.01)
    for _ in range(10):
        optimiser.zero_grad()
        sum(task.losses(network(batch["input"]), batch).values()).backward()
        optimiser.step()
    export("learned", task, network, tmp_path, root / "models", task.facts)
    x, y, mark = next(generated_series(Settings(), Random(0)))
    functions = functions_in(root / "examples" / "my_relations.py")
    for name, (label, chance) in predicted(portrait(x, y, mark), Models(tmp_path)).items():
        assert label == functions[name](x, y) and chance > 0.9
