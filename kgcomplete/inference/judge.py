"""The second stage: a small network from evidence to the log-odds of being a held-out fact."""

import math
import time
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from kgcomplete.graph.arrays import Floats, Ints
from kgcomplete.inference.examples import Contests, Guesses
from kgcomplete.inference.features import FEATURES, PRIOR_COLUMNS
from kgcomplete.training.adamw import AdamW
from kgcomplete.training.devices import has_fast_bfloat16

MEMBERS = 3
WIDTH = 64
INNER = 32
STEPS = (60, 1500)
EPOCHS = 10
LISTS_PER_STEP = 64
GUESSES_PER_STEP = 512
RATE = 0.01
# The weight decay, up to this many contests. More of them need less.
DECAY, FEW_CONTESTS = 0.5, 10_000
# Nearly all guesses are false, so a true one is drawn this much more often, and counts for less.
TRUE_DRAWS = 8
CHUNK_ROWS = 1 << 11


class Judge(nn.Module):
    """An average of networks that each skip one part of the examples.

    So every example has one network that never saw it, whose verdict calibration can trust.
    """

    centre: Tensor
    scale: Tensor

    def __init__(self, relation_count: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(FEATURES))
        self.register_buffer("scale", torch.ones(FEATURES))
        self.direct = nn.Parameter(torch.zeros(FEATURES, MEMBERS))
        self.first = nn.Parameter(torch.zeros(MEMBERS, FEATURES, WIDTH))
        self.first_bias = nn.Parameter(torch.zeros(MEMBERS, 1, WIDTH))
        self.relations = nn.Parameter(torch.zeros(MEMBERS, relation_count, WIDTH))
        self.second = nn.Parameter(torch.zeros(MEMBERS, WIDTH, INNER))
        self.last = nn.Parameter(torch.zeros(MEMBERS, INNER, 1))
        self.bias = nn.Parameter(torch.zeros(MEMBERS, 1))
        self.direct.data[list(PRIOR_COLUMNS)] = 0.5

    def standardised(self, features: Floats) -> Tensor:
        """The networks' inputs."""
        return (torch.as_tensor(features) - self.centre).mul_(self.scale)

    def forward(self, inputs: Tensor, relations: Tensor) -> Tensor:
        """`[MEMBERS, n, width, FEATURES]`, with `[MEMBERS, n]` relations, gives a logit each.

        The products have the inputs' precision.
        """
        shape, rows, kind = inputs.shape[:3], inputs.flatten(1, 2), inputs.dtype
        own = relations + torch.arange(MEMBERS)[:, None] * self.relations.shape[1]
        bias = self.relations.flatten(0, 1).index_select(0, own.flatten())
        bias = (bias.view(MEMBERS, -1, WIDTH) + self.first_bias).to(kind)
        hidden = (rows @ self.first.to(kind)).view(*shape, WIDTH) + bias[:, :, None]
        hidden = (hidden.relu_().flatten(1, 2) @ self.second.to(kind)).relu_()
        logits = self.last.mT.to(kind) @ hidden.mT + self.direct.T[:, None].to(kind) @ rows.mT
        return logits.view(shape) + self.bias[..., None]

    @torch.no_grad()
    def verdicts(self, features: Floats, relations: Ints) -> Floats:
        """`[MEMBERS, n]` log-odds."""
        verdicts = torch.empty(MEMBERS, len(features))
        for start in range(0, len(features), CHUNK_ROWS):
            part = slice(start, start + CHUNK_ROWS)
            inputs = self.standardised(features[part])[:, None].expand(MEMBERS, -1, -1, -1)
            verdicts[:, part] = self(inputs, torch.as_tensor(relations[part]))[..., 0]
        return verdicts.numpy()

    @torch.no_grad()
    def unbiased_verdicts(self, features: Floats, facts: Ints) -> Floats:
        """The log-odds of `[n, width, FEATURES]` examples, from the network that skipped each."""
        verdicts = np.empty(features.shape[:2], dtype=np.float32)
        skipped = [np.flatnonzero(_skipped_by(facts) == member) for member in range(MEMBERS)]
        longest, size = max(map(len, skipped)), CHUNK_ROWS // features.shape[1]
        table = np.full((MEMBERS, longest), -1)
        for member, rows in enumerate(skipped):
            table[member, : len(rows)] = rows
        for start in range(0, longest, size):
            rows = table[:, start : start + size]
            logits = self(self.standardised(features[rows]), torch.as_tensor(facts[rows, 1]))
            verdicts[rows[rows >= 0]] = logits.numpy()[rows >= 0]
        return verdicts

    def unbiased_ranks(self, contests: Contests) -> Floats:
        """Where the network that skipped each contest puts its true answer."""
        verdicts = self.unbiased_verdicts(contests.features, contests.facts)
        ahead = ((verdicts > verdicts[:, :1]) * np.exp(contests.log_weight)).sum(axis=1)
        return 1 + ahead + contests.look_alikes / 2


def _skipped_by(facts: Ints) -> Ints:
    """By the unordered pair of entities, so that a fact and its mirror image go together."""
    return ((facts[:, 0] + 1) * (facts[:, 2] + 1) * 2654435761 >> 16) % MEMBERS


def train_judge(
    guesses: Guesses, contests: Contests, relation_count: int, seed: int, deadline: float = math.inf
) -> Judge:
    """Fit one set of log-odds to both tasks: is this guess true, and which answer wins?"""
    random = np.random.default_rng(seed)
    judge = _untrained(guesses, contests, relation_count, seed)
    kind = torch.bfloat16 if has_fast_bfloat16(torch.device("cpu")) else torch.float32
    rows, lists = (judge.standardised(e.features).to(kind) for e in (guesses, contests))
    row_relation, list_relation = (torch.as_tensor(e.facts[:, 1]) for e in (guesses, contests))
    is_true, log_weight = torch.as_tensor(guesses.is_true), torch.as_tensor(contests.log_weight)
    # Each network learns from all parts but one.
    steps = int(np.clip(EPOCHS * len(lists) * (1 - 1 / MEMBERS) / LISTS_PER_STEP, *STEPS))
    copies = np.where(guesses.is_true, TRUE_DRAWS, 1)
    row_batches = _batches(guesses.facts, copies, GUESSES_PER_STEP, random)
    list_batches = _batches(contests.facts, np.ones(len(lists), int), LISTS_PER_STEP, random)
    decay = DECAY * FEW_CONTESTS / max(len(lists), FEW_CONTESTS)
    optimiser, started = AdamW(judge), time.monotonic()
    for step in range(steps):
        time_used = (time.monotonic() - started) / max(deadline - started, 1e-9)
        if (heat := 1 - max(step / steps, time_used)) <= 0:
            break
        loss = torch.zeros(())
        if len(rows):
            r, weight = next(row_batches)
            logits = judge(_take(rows, r)[:, :, None], row_relation[r])[..., 0]
            targets = is_true[r].float()
            loss = loss + binary_cross_entropy_with_logits(logits, targets, weight, reduction="sum")
        if len(lists):
            q, weight = next(list_batches)
            shares = (judge(_take(lists, q), list_relation[q]) + log_weight[q]).log_softmax(dim=2)
            loss = loss - (shares[..., 0] * weight).sum()
        optimiser.step(loss, RATE * min((step + 1) / 10, heat), decay)
    return judge.requires_grad_(False)


def _take(examples: Tensor, rows: Tensor) -> Tensor:
    return examples.index_select(0, rows.flatten()).unflatten(0, rows.shape)


def _untrained(guesses: Guesses, contests: Contests, relation_count: int, seed: int) -> Judge:
    judge, generator = Judge(relation_count), torch.Generator().manual_seed(seed)
    rows, lists = torch.as_tensor(guesses.features), torch.as_tensor(contests.features)
    sample = torch.cat([rows[:: 1 + len(rows) // 20_000], lists[:800].flatten(0, 1)])
    judge.centre, judge.scale = sample.mean(dim=0), 1 / (sample.std(dim=0) + 0.1)
    judge.direct.data /= judge.scale[:, None]
    judge.bias.data.fill_(float(np.log((guesses.is_true.sum() + 1) / (len(rows) + 2))) - 2)
    for weights in (judge.first, judge.second):
        weights.data.normal_(0, weights.shape[1] ** -0.5, generator=generator)
    return judge


def _batches(
    facts: Ints, copies: Ints, size: int, random: np.random.Generator
) -> Iterator[tuple[Tensor, Tensor]]:
    """Endless `[MEMBERS, size]` examples, with weights that make each batch stand for them all."""
    pool = np.repeat(np.arange(len(facts)), copies)
    skipped_by = _skipped_by(facts)
    while True:
        # A network's own part comes last, so it is reached only to fill up, and then weighs 0.
        shuffled = random.permutation(np.resize(pool, max(len(pool), 2 * size)))
        is_own = skipped_by[shuffled] == np.arange(MEMBERS)[:, None]
        order = np.argsort(is_own, axis=1, kind="stable")
        rows, is_own = shuffled[order], np.take_along_axis(is_own, order, axis=1)
        weight = (~is_own * (len(pool) / size / copies[rows])).astype(np.float32)
        for start in range(0, max(int((~is_own).sum(axis=1).mean()) - size, 0) + 1, size):
            part = slice(start, start + size)
            yield torch.as_tensor(rows[:, part]), torch.as_tensor(weight[:, part])
