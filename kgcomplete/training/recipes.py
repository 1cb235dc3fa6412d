"""Training settings, as data."""

from dataclasses import dataclass

from kgcomplete.backends import SimplePlus, TransInt


@dataclass(frozen=True)
class Recipe:
    """Everything that the loop needs to know besides the model and the facts."""

    batch_size: int
    negatives: int
    entity_rate: float
    relation_rate: float
    regularisation: float


def fast_recipe(backend: str, fact_count: int, entity_count: int) -> Recipe:
    """Softmax over shared negatives, with Adagrad. Small graphs get more steps per epoch."""
    # TransINT's steps are dearer, so further negatives add little to their cost.
    entity_rate, relation_rate, regularisation, most_negatives = {
        SimplePlus.name: (0.5, 0.4, 0.02, 1024),
        TransInt.name: (0.12, 0.1, 0.0, 2048),
    }[backend]
    batch_size = 1024 if fact_count >= 32 * 1024 else 512 if fact_count >= 4096 else 128
    negatives = min(max(most_negatives * entity_count // 8192 // 128 * 128, 256), most_negatives)
    return Recipe(batch_size, negatives, entity_rate, relation_rate, regularisation)
