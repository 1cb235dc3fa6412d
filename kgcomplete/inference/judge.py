"""The second stage: a small network from evidence to the log-odds of being a held-out fact."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from kgcomplete.graph.arrays import Floats, Ints
from kgcomplete.inference.examples import LIST_WIDTH, Contests, Guesses
from kgcomplete.inference.features import FEATURES, PRIOR_COLUMNS
from kgcomplete.training.adamw import AdamW

MEMBERS = 3
WIDTH = 64
INNER = 32
STEPS = 600
EPOCHS = 6
RATE = 0.01
DECAY = 0.1
CHUNK_ROWS = 1 << 13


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

    def forward(self, features: Tensor, relations: Tensor) -> Tensor:
        """`[n, width, FEATURES]` with a relation per row gives `[MEMBERS, n, width]`."""
        count, width = features.shape[:2]
        inputs = ((features - self.centre) * self.scale).flatten(0, 1)
        bias = self.first_bias + self.relations.index_select(1, relations)
        hidden = torch.bmm(inputs.expand(MEMBERS, -1, -1), self.first)
        hidden = (hidden.view(MEMBERS, count, width, WIDTH) + bias[:, :, None]).relu_()
        hidden = torch.bmm(hidden.flatten(1, 2), self.second).relu_()
        logits = torch.bmm(hidden, self.last)[..., 0] + (inputs @ self.direct).T + self.bias
        return logits.view(MEMBERS, count, width)

    @torch.no_grad()
    def verdicts(self, features: Floats, relations: Ints) -> Floats:
        """`[MEMBERS, n]` log-odds."""
        rows = torch.as_tensor(features)[:, None].split(CHUNK_ROWS)
        chunks = map(self, rows, torch.as_tensor(relations).split(CHUNK_ROWS))
        return torch.cat(list(chunks), dim=1)[..., 0].numpy()

    def unbiased_verdicts(self, guesses: Guesses) -> Floats:
        """The log-odds of training examples, each from the network that skipped it."""
        verdicts = self.verdicts(guesses.features, guesses.facts[:, 1])
        return verdicts[_skipped_by(guesses.facts), np.arange(len(guesses.facts))]

    @torch.no_grad()
    def unbiased_ranks(self, contests: Contests) -> Floats:
        """Where the network that skipped each contest puts its true answer."""
        rows = torch.as_tensor(contests.features).split(CHUNK_ROWS // LIST_WIDTH)
        relations = torch.as_tensor(contests.facts[:, 1]).split(CHUNK_ROWS // LIST_WIDTH)
        verdicts = torch.cat(list(map(self, rows, relations)), dim=1).numpy()
        verdicts = verdicts[_skipped_by(contests.facts), np.arange(len(contests.facts))]
        ahead = ((verdicts > verdicts[:, :1]) * np.exp(contests.log_weight)).sum(axis=1)
        return 1 + ahead + contests.look_alikes / 2


def _skipped_by(facts: Ints) -> Ints:
    """By the unordered pair of entities, so that a fact and its mirror image go together."""
    return ((facts[:, 0] + 1) * (facts[:, 2] + 1) * 2654435761 >> 16) % MEMBERS


def train_judge(
    guesses: Guesses, contests: Contests, relation_count: int, seed: int, effort: float = 1.0
) -> Judge:
    """Fit one set of log-odds to both tasks: is this guess true, and which answer wins?"""
    generator = torch.Generator().manual_seed(seed)
    judge = Judge(relation_count)
    rows, lists = torch.as_tensor(guesses.features), torch.as_tensor(contests.features)
    sample = torch.cat([rows[:: 1 + len(rows) // 50_000], lists[:2000].flatten(0, 1)])
    judge.centre, judge.scale = sample.mean(dim=0), 1 / (sample.std(dim=0) + 0.1)
    judge.direct.data /= judge.scale[:, None]
    judge.bias.data.fill_(float(np.log((guesses.is_true.sum() + 1) / (len(rows) + 2))) - 2)
    for weights in (judge.first, judge.second):
        weights.data.normal_(0, weights.shape[1] ** -0.5, generator=generator)

    is_true, log_weight = torch.as_tensor(guesses.is_true), torch.as_tensor(contests.log_weight)
    row_relation, row_mask = _relations_and_mask(guesses.facts)
    list_relation, list_mask = _relations_and_mask(contests.facts)
    per_epoch = int(np.clip(len(lists) // 48, 8, STEPS // 4))
    steps = min(int(STEPS * effort**0.5), EPOCHS * per_epoch)
    optimiser = AdamW(judge)
    for step in range(steps):
        if step % per_epoch == 0:
            row_batches, list_batches = (
                torch.randperm(len(examples), generator=generator).tensor_split(per_epoch)
                for examples in (rows, lists)
            )
        r, q = row_batches[step % per_epoch], list_batches[step % per_epoch]
        logits = judge(rows[r, None], row_relation[r])[..., 0]
        targets = is_true[r].float().expand_as(logits)
        loss = binary_cross_entropy_with_logits(logits, targets, row_mask[:, r], reduction="sum")
        shares = (judge(lists[q], list_relation[q]) + log_weight[q]).log_softmax(dim=2)
        loss = loss - (shares[..., 0] * list_mask[:, q]).sum()
        optimiser.step(loss, RATE * min((step + 1) / 10, 1 - step / steps), DECAY)
    return judge.requires_grad_(False)


def _relations_and_mask(facts: Ints) -> tuple[Tensor, Tensor]:
    learns = np.arange(MEMBERS)[:, None] != _skipped_by(facts)
    return torch.as_tensor(facts[:, 1]), torch.as_tensor(learns).float()
