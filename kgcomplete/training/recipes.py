"""Training settings, as data."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from kgcomplete.backends import SimplePlus, TransInt
from kgcomplete.graph.arrays import Ints
from kgcomplete.settings import Settings

PAPER_BATCHES = 100
# Of the free memory, a batch's scores may take this share, at this many bytes for each.
GPU_SHARE, BYTES_PER_SCORE = 0.25, 8
# From so many facts on, so many in a batch. Small batches learn more, and large ones are quicker.
BATCH_SIZES = ((1 << 20, 2048), (1 << 17, 1024), (1 << 12, 512), (0, 128))
# The dimension is halved until the entity table has at most this many numbers.
TABLE_CELLS, MIN_DIM = 1 << 26, 64
# On a processor, SimplE+'s rounds take at most so many facts in all, or so many epochs if more.
FACTS_IN_ROUNDS, MIN_EPOCHS = 8e6, 10
TRANSINT_COST = 1.8
GPU_SPEED = 10
# From one `Shape.echo` to another, the regulariser falls from one weight to another: where one
# fact about a pair foretells the next, it pays to learn the facts by heart.
SIMPLE_PLUS_REGULARISATION = (0.0, 0.8), (0.02, 0.004)
TRANSINT_REGULARISATION = (0.3, 0.7), (0.025, 0.005)


class Shape(NamedTuple):
    """What a recipe is derived from."""

    facts: int
    entities: int
    echo: float = 0.0
    """The share of the facts whose two entities are linked by another fact too."""

    @staticmethod
    def of(facts: Ints, entity_count: int) -> "Shape":
        """The shape of these facts, in row numbers."""
        heads, tails = facts[:, 0], facts[:, 2]
        pairs = np.minimum(heads, tails) * entity_count + np.maximum(heads, tails)
        links = np.unique(pairs, return_counts=True)[1]
        return Shape(len(facts), entity_count, 1 - float((links == 1).sum()) / max(len(facts), 1))


@dataclass(frozen=True)
class Recipe:
    """Everything that the loop needs to know besides the facts."""

    backend: str
    dim: int
    batch_size: int
    entity_rate: float
    relation_rate: float
    backend_options: dict[str, Any] = field(default_factory=dict)
    non_negativity: str | None = None
    """For SimplE+: `clamp` after each step, or the paper's `relu`, `exp` or `logistic`."""
    start_scale: float = 1.0
    start_shift: float = 0.0
    """The entities start at the backend's own values, times the scale, plus the shift."""

    loss: Literal["softmax", "margin", "logistic"] = "softmax"
    negatives: int = 1
    margin: float = 0.0
    bernoulli: bool = False
    grounding: bool = True
    """Whether the papers' negatives avoid what the rules entail, or only what is stated."""
    regularisation: float = 0.0
    power: int = 3
    """Of the regulariser: 2 for L2, 3 for the nuclear 3-norm of Lacroix et al. (2018)."""

    adagrad: Literal["elements", "rows", None] = "rows"
    """What has a rate of its own in the entity table. None is plain SGD."""
    decay: float = 1.0
    """What the rates are multiplied by every ten epochs."""
    cooling: float = 1.0
    """The steps with falling rates that end a run, as a share of the steps before them.

    With 0, the weights are neither averaged nor cooled.
    """
    round_epochs: int = 1
    patience: int = 3
    """Training ends when this many rounds together have gained next to nothing."""
    max_epochs: float = 1000
    """Or after this many, unless the user says how many to take."""


def choose_recipe(backend: str, settings: Settings, shape: Shape, gpu_memory: float) -> Recipe:
    """The recipe that the settings name, for a graph of that shape."""
    if settings.recipe == "paper":
        recipe = paper_recipe(backend, shape.facts, settings.grounding, settings.non_negativity)
    else:
        recipe = fast_recipe(backend, shape)
        if gpu_memory:
            recipe = _for_gpu(recipe, shape, gpu_memory)
    return replace(recipe, dim=settings.dim or recipe.dim)


def fast_recipe(backend: str, shape: Shape) -> Recipe:
    """Softmax over shared negatives, with Adagrad. Small graphs get more steps per epoch."""
    batch_size = next(size for facts, size in BATCH_SIZES if shape.facts >= facts)
    dim = 256 if shape.facts >= 4096 else 128
    while dim > MIN_DIM and dim * shape.entities > TABLE_CELLS:
        dim //= 2
    negatives = int(np.clip(shape.entities // 1024 * 128, 256, 1024))
    epochs = max(FACTS_IN_ROUNDS / max(shape.facts, 1), MIN_EPOCHS)
    if backend == TransInt.name:
        # Its steps are dearer, so further negatives add little to their cost.
        return Recipe(
            backend,
            dim,
            batch_size,
            0.12,
            0.1,
            negatives=min(2 * negatives, 1024),
            regularisation=float(np.interp(shape.echo, *TRANSINT_REGULARISATION)),
            max_epochs=epochs / TRANSINT_COST,
        )
    return Recipe(
        backend,
        dim,
        batch_size,
        0.2,
        0.4,
        non_negativity="clamp",
        negatives=negatives,
        regularisation=float(np.interp(shape.echo, *SIMPLE_PLUS_REGULARISATION)),
        adagrad="elements",
        max_epochs=epochs,
    )


def paper_recipe(
    backend: str, fact_count: int, grounding: bool = True, non_negativity: str = "relu"
) -> Recipe:
    """Each paper's own method: up to 1,000 epochs of 100 batches, and one negative for a fact."""
    batch_size = max(-(-fact_count // PAPER_BATCHES), 128)
    schedule: dict[str, Any] = {"cooling": 0.0, "round_epochs": 10, "patience": 15, "power": 2}
    if backend == SimplePlus.name:
        # Entities start near 0.25 whatever φ is. The curved ones are four times flatter there.
        stretch, shift = (1, 0.1) if non_negativity == "relu" else (4, -2.0)
        return Recipe(
            backend,
            400,
            batch_size,
            0.1 * stretch,
            0.1,
            backend_options={"deltas": True},
            non_negativity=non_negativity,
            loss="logistic",
            grounding=grounding,
            regularisation=1e-5,
            adagrad="elements",
            start_scale=3.0 * stretch,
            start_shift=shift,
            **schedule,
        )
    return Recipe(
        backend,
        100,
        batch_size,
        0.1,
        0.01,
        backend_options={"directions": 1},
        loss="margin",
        margin=0.5,
        bernoulli=True,
        grounding=grounding,
        adagrad=None,
        decay=0.98,
        **schedule,
    )


def _for_gpu(recipe: Recipe, shape: Shape, memory: float) -> Recipe:
    """A GPU takes a large step about as fast as a small one."""
    batch_size, negatives = recipe.batch_size, recipe.negatives
    affordable = memory * GPU_SHARE / BYTES_PER_SCORE
    while negatives < min(shape.entities // 4, 4096) and 4 * batch_size * negatives <= affordable:
        negatives *= 2
    while batch_size < min(shape.facts // 128, 8192) and 4 * batch_size * negatives <= affordable:
        batch_size *= 2
    return replace(
        recipe,
        batch_size=batch_size,
        negatives=negatives,
        dim=2 * recipe.dim,
        max_epochs=GPU_SPEED * recipe.max_epochs,
    )
