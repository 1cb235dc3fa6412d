"""Two workers on this machine's loopback interface."""

import os
import subprocess
import sys
from pathlib import Path

import kgcomplete
from tests.graphs import firms, hide, write_tsv

WORKER = Path(__file__).with_name("worker.py")
TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
LOOPBACK = ["--rdzv-backend", "c10d", "--rdzv-endpoint", "127.0.0.1:0", "--local-addr", "127.0.0.1"]


def fit_as_a_team(folder, *options, dies_in_round=-1):
    fit = ["fit", "firms.tsv", "--valid", "valid.tsv", "--dim", "32", "--device", "cpu", *options]
    environment = os.environ | {"DIES_IN_ROUND": str(dies_in_round), "OMP_NUM_THREADS": "1"}
    command = [*TORCHRUN, *LOOPBACK, WORKER, *fit]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=200
    )
    logs = [folder / f"worker-{rank}.log" for rank in (0, 1)]
    rounds = [
        [tuple(map(int, line.split())) for line in log.read_text().splitlines()] for log in logs
    ]
    for log in logs:
        log.unlink()
    return done, rounds


def test_a_team_survives_a_death_and_learns_what_one_process_does(tmp_path):
    stated, hidden = hide(firms())
    write_tsv(tmp_path / "firms.tsv", stated)
    write_tsv(tmp_path / "valid.tsv", hidden)
    model = tmp_path / "kgcomplete-model"

    done, _ = fit_as_a_team(tmp_path, dies_in_round=2)
    assert done.returncode
    assert not (model / "model.safetensors").exists()

    done, rounds = fit_as_a_team(tmp_path, "--resume")
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Saved the model") == 1
    assert not list(model.glob("checkpoint*"))
    team = kgcomplete.load(model)
    (first_round, rows), (_, other_rows) = rounds[0][0], rounds[1][0]
    assert first_round == 2
    assert rows + other_rows == team.summary.entities + 1
    assert abs(rows - other_rows) <= 1

    alone = kgcomplete.fit(stated, valid=hidden, settings=kgcomplete.Settings(dim=32))
    team_mrr, alone_mrr = (m.evaluate(hidden, embedding_only=True)["mrr"] for m in (team, alone))
    assert team_mrr > alone_mrr - 0.07 > 0.4
