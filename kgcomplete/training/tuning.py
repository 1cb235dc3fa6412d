"""`fit --tune`: a search with Optuna around the default recipes, scored on held-out facts."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from kgcomplete.training.recipes import Recipe
from kgcomplete.training.trainer import Diverged, Trainer
from kgcomplete.training.validation import Validator

# Trials are as long as lets this many fit into the time, but no longer than a usual fit.
TRIALS = 12
MAX_EPOCHS = 40
RANDOM_TRIALS = 6
# Each is a factor on the default recipe's value: least, most.
FACTORS = {
    "entity_rate": (1 / 3, 3),
    "relation_rate": (1 / 3, 3),
    "regularisation": (1 / 5, 5),
    "negatives": (1 / 2, 2),
}


def tune(
    defaults: Sequence[Recipe],
    start: Callable[[Recipe], Trainer],
    validator: Validator,
    deadline: float,
    seed: int,
    report: Callable[[int, float], None],
) -> Recipe:
    """The recipe that validated best. The defaults go first, so it is never one below them."""
    import optuna

    by_backend = {recipe.backend: recipe for recipe in defaults}
    trial_seconds = (deadline - time.monotonic()) / TRIALS
    steps: dict[str, int] = {}

    def recipe_of(choices: dict[str, Any]) -> Recipe:
        recipe = by_backend[choices["backend"]]
        values = {name: getattr(recipe, name) * choices[name] for name in FACTORS}
        # Matrix kernels like round sizes, and the papers' single negative stays one.
        values["negatives"] = max(64 * round(values["negatives"] / 64), 1)
        return replace(recipe, **values)

    def score(trial: optuna.Trial) -> float:
        backend = trial.suggest_categorical("backend", list(by_backend))
        for name, (least, most) in FACTORS.items():
            trial.suggest_float(name, least, most, log=True)
        trainer = start(recipe_of(trial.params))
        cooling = trainer.recipe.cooling
        try:
            if backend in steps:
                trainer.train_for(steps[backend], deadline)
            else:
                most = MAX_EPOCHS * trainer.recipe.round_epochs * trainer.steps_per_epoch
                trainer.train_for(most, time.monotonic() + trial_seconds / (1 + cooling))
                steps[backend] = int(trainer.steps)
            mrr = validator.mrr(trainer.cooled(math.ceil(cooling * steps[backend]), deadline))
        except Diverged:
            mrr = 0.0
        report(trial.number + 1, mrr)
        return mrr

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(n_startup_trials=RANDOM_TRIALS, seed=seed)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    for backend in by_backend:
        study.enqueue_trial({"backend": backend, **dict.fromkeys(FACTORS, 1.0)})
    study.optimize(score, n_trials=len(defaults))
    if time.monotonic() < deadline:
        study.optimize(score, timeout=deadline - time.monotonic())
    return recipe_of(study.best_params)
