"""Training on from stored vectors, after the graph has changed."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array

from kgcomplete.backends import Backend
from kgcomplete.backends.scoring import edge_scores
from kgcomplete.graph.arrays import Bools, Floats, Ints, find, place_in_run
from kgcomplete.graph.edges import both_ways, forward_edges
from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.triples import TripleSet
from kgcomplete.training.recipes import Shape, fast_recipe
from kgcomplete.training.trainer import TINY, Trainer

# First the new facts are studied, beside as many old ones.
STUDY_EPOCHS = 4
# That makes their entities far too likely as answers, which passes over all the facts put right.
SETTLING_EPOCHS = 1.5
MIN_STEPS = 40
# A small change to a large graph is set among a sample of the facts.
CONTEXT_PER_CHANGE = 50
MIN_CONTEXT = 200_000
# An old vector moves as it would after this many epochs, if half of its facts have changed.
AGE = 10.0
PROBES_PER_RELATION = 8


@dataclass(frozen=True)
class Change:
    """The facts before and after, and which rows are the same things."""

    old_facts: Ints
    facts: Ints
    numbering: Numbering
    entity_rows: Ints
    """The new row of each old entity, or -1."""
    relation_rows: Ints

    @cached_property
    def moved(self) -> Ints:
        """The old facts in new rows, with -1 for a thing that is gone."""
        heads, relations, tails = self.old_facts.T
        rows = self.entity_rows
        return np.column_stack([rows[heads], self.relation_rows[relations], rows[tails]])

    @cached_property
    def stays(self) -> Bools:
        """Which of the old facts are facts still."""
        return TripleSet(self.facts).contains(self.moved)

    @cached_property
    def is_new(self) -> Bools:
        """Which of the facts were none before."""
        return ~TripleSet(self.moved[self.stays]).contains(self.facts)

    @cached_property
    def changed(self) -> Ints:
        """The facts that came and those that went."""
        return np.concatenate([self.facts[self.is_new], self.moved[~self.stays]])

    def by_entity(self) -> tuple[Ints, Ints]:
        """For each entity row, how many facts it keeps and how many have changed."""
        return self._tally(np.s_[::2], self.numbering.stranger + 1)

    def by_relation(self) -> tuple[Ints, Ints]:
        """The same for each relation."""
        return self._tally(np.s_[1:2], len(self.numbering.relations))

    def _tally(self, columns: slice, size: int) -> tuple[Ints, Ints]:
        kept, changed = (
            np.bincount(facts[:, columns].ravel() + 1, minlength=size + 1)[1:]
            for facts in (self.facts[~self.is_new], self.changed)
        )
        return kept, changed


def warm_start(
    old: Backend, change: Change, order: csr_array, device: torch.device, seed: int
) -> Backend:
    """The backend for the changed graph. A vector moves as far as its own facts have changed.

    So whatever the change does not touch stays as it is, however many updates there are.
    """
    start = _taken_over(old, change, order, seed)
    is_disturbed = _disturbed(old, start, change)
    if not len(change.changed) and not is_disturbed.any():
        return start
    _place_newcomers(start, change)

    rows, facts = len(start.entities), change.facts
    is_studied = change.is_new | is_disturbed[facts[:, 1]]
    # Facts that link an entity to itself tell the trainer that their relation allows it.
    is_needed = is_studied | (facts[:, 0] == facts[:, 2])
    studied = facts[is_needed]
    others = np.random.default_rng(seed).permutation(np.flatnonzero(~is_needed))
    context = others[: max(MIN_CONTEXT, CONTEXT_PER_CHANGE * len(change.changed))]
    settling = np.concatenate([studied, facts[context]])

    trainer = Trainer(
        old.resized(rows, order), fast_recipe(old.name, Shape.of(facts, rows)), device, seed
    )
    trainer.use(settling)
    settling_steps = max(math.ceil(SETTLING_EPOCHS * trainer.steps_per_epoch), MIN_STEPS)
    _resume(trainer, start, change, is_disturbed, len(settling))
    if is_studied.any():
        trainer.use(np.concatenate([studied, facts[others[: len(studied)]]]))
        trainer.train_for(STUDY_EPOCHS * trainer.steps_per_epoch, math.inf)
        trainer.use(settling)
    backend = trainer.cooled(settling_steps, math.inf).cpu()
    # The trainer takes the entities outside the sample for ones without facts.
    is_absent = torch.as_tensor(np.bincount(settling[:, ::2].ravel(), minlength=rows) == 0)
    backend.entities[is_absent] = start.entities[is_absent]
    return backend


def _taken_over(old: Backend, change: Change, order: csr_array, seed: int) -> Backend:
    """The stored weights in their new rows. A new relation starts at random."""
    new = old.resized(change.numbering.stranger + 1, order).requires_grad_(False)
    new.initialise(torch.Generator().manual_seed(seed))

    def copy(source: torch.Tensor, target: torch.Tensor, rows: Ints) -> None:
        target[rows[rows >= 0]] = source.detach()[np.flatnonzero(rows >= 0)]

    new.entities[:] = old.entities[-1]
    has_facts = np.isin(change.entity_rows, change.facts[:, ::2], kind="table")
    copy(old.entities, new.entities, np.where(has_facts, change.entity_rows, -1))
    for (name, source), target in zip(old.named_parameters(), new.parameters(), strict=True):
        pools = np.arange(min(len(source), len(target)))
        copy(source, target, pools if name.startswith("pool") else change.relation_rows)
    return new


def _disturbed(old: Backend, new: Backend, change: Change) -> Bools:
    """The relations that no longer score their facts as they did, since the DAG has changed."""
    kept = np.flatnonzero(change.stays)
    kept = kept[np.argsort(change.old_facts[kept, 1], kind="stable")]
    probes = kept[place_in_run(change.old_facts[kept, 1]) < PROBES_PER_RELATION]
    before = edge_scores(old, forward_edges(change.old_facts[probes]))
    after = edge_scores(new, forward_edges(change.moved[probes]))
    differs = ~np.isclose(before, after, rtol=1e-2, atol=1e-2)
    return np.bincount(change.moved[probes[differs], 1], minlength=new.relation_count) > 0


def _resume(
    trainer: Trainer, start: Backend, change: Change, is_disturbed: Bools, fact_count: int
) -> None:
    """Give the trainer the weights, and Adagrad sums such as a fit would have left."""
    model = trainer.live
    model.load_state_dict(start.state_dict())
    trainer.train_for(1, math.inf)  # One step shows how large the gradients are.
    model.load_state_dict(start.state_dict())

    def fill(sums: torch.Tensor, inertia: Floats) -> None:
        per_fact = sums.sum(dim=0).mean() * trainer.steps_per_epoch / fact_count + TINY
        sums[:] = per_fact * torch.as_tensor(inertia).to(sums).view(-1, *[1] * (sums.dim() - 1))

    fill(trainer.entity_history, _inertia(*change.by_entity()) / 2)  # A fact has two ends.
    kept, changed = change.by_relation()
    by_relation = np.where(is_disturbed, 1.0, _inertia(kept, changed))
    for (name, _), sums in zip(model.named_parameters(), trainer.relation_history, strict=True):
        by_pool = np.full(len(sums), fact_count if is_disturbed.any() else np.inf)
        fill(sums.data, by_pool if name.startswith("pool") else by_relation)


def _inertia(kept: Ints, changed: Ints) -> Floats:
    """How many facts' gradients a vector acts as if it had seen. Without a change, it is fixed."""
    return np.where(changed > 0, 1 + AGE * kept * kept / np.maximum(changed, 1), np.inf)


def _place_newcomers(backend: Backend, change: Change) -> None:
    """Start a new entity among those that answer the same queries, or failing that, the role."""
    is_old = change.by_entity()[0] > 0
    anchors, roles, answers = both_ways(change.facts).T
    is_newcomer = ~is_old[answers]
    newcomers, which = np.unique(answers[is_newcomer], return_inverse=True)
    vectors = backend.entities.numpy()
    total, weight = 1e-6 * vectors[newcomers], np.full(len(newcomers), 1e-6)
    for groups, trust in (roles * len(is_old) + anchors, 1.0), (roles, 0.05):
        wanted, group = np.unique(groups[is_newcomer], return_inverse=True)
        member = np.where(is_newcomer, -1, find(wanted, groups))
        peers, member = answers[member >= 0], member[member >= 0]
        sizes = np.bincount(member, minlength=len(wanted))
        means = csr_array((1 / sizes[member], (member, peers)), shape=(len(wanted), len(vectors)))
        # A query with few answers says more about them than one with thousands.
        shares = trust * (sizes[group] > 0) / np.sqrt(sizes[group] + 1)
        mix = csr_array((shares, (which, group)), shape=(len(newcomers), len(wanted)))
        total, weight = total + mix @ (means @ vectors), weight + mix.sum(axis=1)
    backend.entities[newcomers] = torch.as_tensor(total / weight[:, None]).to(backend.entities)
