"""Angle and imb, after section 6 of the TransINT paper (Min, Raghavan and Szolovits, AKBC 2020).

A fact is the point [h, t], and a role is the cloud of its facts. The clouds are measured, not the
relations' own parameters, which say little about overlap and differ from backend to backend.
In the *frame* of a head, space is stretched until the head's cloud is round and of radius 1:

    angle = arctan(distance between the two centres)
    d12   = root mean square distance of the body's facts from the head's centre
    imb   = (d12 / d21 + d21 / d12) / 2
"""

from dataclasses import dataclass

import numpy as np

from kgcomplete.graph.arrays import Floats, Ints, groups
from kgcomplete.mining.roles import RoleIndex, from_forward_rows

AXES = 32
SAMPLED_ENTITIES = 20_000
SAMPLED_FACTS = 4000
# A cloud of n facts is widened by (BLUR + BLUR_OF_ONE / n) times the variance of all facts,
# since a few points say little about where the next one falls.
BLUR = 0.03
BLUR_OF_ONE = 3.0
TINY = 1e-9


@dataclass(frozen=True)
class Geometry:
    """Matrices indexed [body role, head role]."""

    angle: Floats
    """In radians."""
    distance: Floats
    """d12; its transpose is d21."""
    plain_angle: Floats
    """Between the two centres as they lie, with nothing stretched."""
    anchor_angle: Floats
    """The same, for the entities that the roles start from."""

    def imb(self, bodies: Ints, heads: Ints) -> Floats:
        """1 where each cloud fits the other equally well, and more the more they differ."""
        ratio = self.distance[bodies, heads] / self.distance[heads, bodies]
        return (ratio + 1 / ratio) / 2


def measure(graph: RoleIndex, vectors: Floats) -> Geometry:
    """Compare every role's cloud with every other's."""
    centres, covariances, plain_centres = _clouds(graph, vectors)
    sizes, width = np.maximum(graph.role_sizes, 1), centres.shape[1]
    squares = np.einsum("rii->r", covariances) + np.square(centres).sum(axis=1)
    variance = np.average(squares, weights=sizes) / width + TINY
    blur = (variance * (BLUR + BLUR_OF_ONE / sizes[::2])).astype(np.float32)
    frames = np.linalg.inv(covariances[::2] + blur[:, None, None] * np.eye(width, dtype=np.float32))

    # (a - b)ᵀ F (a - b), multiplied out so that all pairs take a few matrix products.
    pulls = np.einsum("rij,rj->ri", frames, centres[::2])
    frames = frames.reshape(len(frames), -1)
    offset = frames @ np.einsum("ri,rj->rij", centres, centres).reshape(len(centres), -1).T
    offset += (pulls * centres[::2]).sum(axis=1, keepdims=True) - 2 * pulls @ centres.T
    offset = np.maximum(offset, 0) / width
    scatter = np.maximum(frames @ covariances.reshape(len(centres), -1).T, 0) / width
    return Geometry(
        angle=from_forward_rows(np.arctan(np.sqrt(offset))).T,
        distance=from_forward_rows(np.sqrt(offset + scatter + 1e-3)).T,
        plain_angle=_angles(plain_centres),
        anchor_angle=_angles(plain_centres[:, : vectors.shape[1]]),
    )


def _angles(vectors: Floats) -> Floats:
    directions = _unit(vectors)
    return np.arccos(np.clip(directions @ directions.T, -1, 1))


def _clouds(graph: RoleIndex, vectors: Floats) -> tuple[Floats, Floats, Floats]:
    """Per role: centre and covariance along the main axes, and the centre in the whole space."""
    sample = vectors[:: len(vectors) // SAMPLED_ENTITIES + 1]
    origin = sample.mean(axis=0)
    sample = _unit(sample - origin)
    axes = np.linalg.eigh(sample.T @ sample)[1][:, -AXES:]
    count, width = graph.role_count, 2 * axes.shape[1]
    centres = np.zeros((count, width), dtype=np.float32)
    covariances = np.zeros((count, width, width), dtype=np.float32)
    plain_centres = np.zeros((count, 2 * len(origin)), dtype=np.float32)

    relations, heads, tails = graph.pairs(np.arange(0, count, 2), SAMPLED_FACTS)
    for relation, rows in groups(relations):
        ends = _unit(vectors[np.column_stack([heads[rows], tails[rows]])] - origin)
        points = (ends.reshape(-1, len(origin)) @ axes).reshape(len(rows), width)
        plain_centres[2 * relation] = ends.mean(axis=0).ravel()
        centres[2 * relation] = points.mean(axis=0)
        points -= centres[2 * relation]
        covariances[2 * relation] = points.T @ points / len(rows)

    # Reading a relation backwards swaps the halves of its points.
    centres[1::2] = np.roll(centres[::2], width // 2, axis=1)
    covariances[1::2] = np.roll(covariances[::2], width // 2, axis=(1, 2))
    plain_centres[1::2] = np.roll(plain_centres[::2], len(origin), axis=1)
    return centres, covariances, plain_centres


def _unit(vectors: Floats) -> Floats:
    # An entity's length mostly tells how often it occurs.
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + TINY)
