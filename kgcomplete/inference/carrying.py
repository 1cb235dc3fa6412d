"""Taking the second stage along to a changed graph."""

import copy
from dataclasses import replace

import numpy as np
import torch

from kgcomplete.backends import Backend
from kgcomplete.graph.arrays import Bools, Floats, Ints
from kgcomplete.inference.path_rules import PathRules, learn_path_rules
from kgcomplete.inference.path_search import NO_STEP
from kgcomplete.inference.path_weights import weighed
from kgcomplete.inference.predictor import Learned
from kgcomplete.inference.profiles import Profiles
from kgcomplete.inference.traits import ANY
from kgcomplete.training.split import index
from kgcomplete.training.warm_start import Change


def carried(old: Learned, backend: Backend, change: Change, seed: int) -> Learned:
    """The judge and its calibration as they are, since they weigh evidence wherever it is from.

    A new relation is treated as a fit treats one that has no held-out facts.
    """
    count, rows = len(change.numbering.relations), change.relation_rows

    def moved(values: Floats, default: float) -> Floats:
        result = np.full((count, *values.shape[1:]), default, dtype=values.dtype)
        result[rows[rows >= 0]] = values[rows >= 0]
        return result

    judge = copy.deepcopy(old.judge)
    biases = moved(judge.relations.detach().numpy().swapaxes(0, 1), 0).swapaxes(0, 1)
    judge.relations = torch.nn.Parameter(torch.tensor(biases), requires_grad=False)
    factors = old.calibration.factors
    calibration = replace(old.calibration, factors=moved(factors, float(np.median(factors))))
    rules, profiles = _path_rules(old.rules, change, seed), _profiles(old.profiles, change)
    return Learned(change.numbering, change.facts, backend, rules, judge, calibration, profiles)


def _profiles(old: Profiles, change: Change) -> Profiles:
    """Without the traits whose relation or value is gone."""
    roles, values = old.traits.T
    relations, entities = change.relation_rows[roles // 2], change.entity_rows[values]
    traits = np.column_stack([2 * relations + roles % 2, np.where(values == ANY, ANY, entities)])
    stays = (relations >= 0) & ((values == ANY) | (entities >= 0))
    return Profiles(
        traits[stays], old.weights if stays.all() else old.weights[np.ix_(stays, stays)]
    )


def _path_rules(old: PathRules, change: Change, seed: int) -> PathRules:
    """The rules that calibration has seen, but new ones for a relation that is mostly new."""

    def moved(roles: Ints) -> Ints:
        relations = change.relation_rows[roles // 2]
        return np.where(relations < 0, NO_STEP, 2 * relations + roles % 2)

    bodies = np.where(old.bodies == NO_STEP, NO_STEP, moved(old.bodies))
    rules = replace(old, heads=moved(old.heads), bodies=bodies)
    is_whole = (rules.heads != NO_STEP) & ((bodies == NO_STEP) == (old.bodies == NO_STEP)).all(1)
    kept, changed = change.by_relation()
    is_stale = changed > kept
    parts = [_take(rules, is_whole & ~is_stale[rules.heads // 2])]
    if is_stale.any():
        graph = index(change.facts, change.numbering)
        random = np.random.default_rng(seed)
        fresh = learn_path_rules(graph, random)
        parts.append(weighed(graph, _take(fresh, is_stale[fresh.heads // 2]), random))
    columns = zip(*(vars(part).values() for part in parts), strict=True)
    rules = PathRules(*map(np.concatenate, columns))
    return _take(rules, np.argsort(rules.heads, kind="stable"))


def _take(rules: PathRules, rows: Ints | Bools) -> PathRules:
    return PathRules(*(column[rows] for column in vars(rules).values()))
