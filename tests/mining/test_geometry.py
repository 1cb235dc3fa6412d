import numpy as np
import pytest

from kgcomplete.mining import geometry
from kgcomplete.mining.roles import RoleIndex, other_end


@pytest.fixture(scope="module")
def clouds():
    """Relation 1 uses a corner of relation 0's region, 2 all of it, and 3 another region."""
    random = np.random.default_rng(0)
    vectors = np.repeat(np.eye(6)[:5], 200, axis=0) + random.normal(0, 0.1, (1000, 6))
    regions = [((0, 600), (600, 800)), ((0, 200), (600, 800))] * 2
    regions[3] = (800, 1000), (0, 200)
    facts = [
        (random.integers(*heads), relation, random.integers(*tails))
        for relation, (heads, tails) in enumerate(regions)
        for _ in range(300)
    ]
    graph, vectors = RoleIndex(np.array(facts), 1000, 4), vectors.astype(np.float32)
    return graph, vectors, geometry.measure(graph, vectors)


def test_the_angle_grows_from_the_same_region_to_a_part_of_it_to_another(clouds):
    same, part, other = np.degrees(clouds[2].angle[[4, 2, 6], 0])
    assert same < 10 < part < 45 < other


def test_imb_tells_a_part_from_an_equal(clouds):
    measured = clouds[2]
    assert measured.imb(4, 0) == pytest.approx(1, abs=0.01)
    assert measured.imb(2, 0) == pytest.approx(measured.imb(0, 2))
    assert measured.imb(2, 0) > 1.1
    assert measured.distance[2, 0] < measured.distance[0, 2]


def test_reversing_both_relations_changes_nothing(clouds):
    np.testing.assert_allclose(clouds[2].angle, other_end(clouds[2].angle), atol=1e-3)


def test_the_matrix_products_equal_the_definition(clouds):
    graph, vectors, measured = clouds
    centred = vectors - vectors.mean(axis=0)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)

    def points(role):
        return np.hstack([unit[end] for end in graph.pairs(np.array([role]))[1:]])

    variance = np.square(np.vstack([points(role) for role in range(8)])).mean()
    for body, head in (2, 0), (0, 2), (7, 2), (4, 3):
        blur = variance * (geometry.BLUR + geometry.BLUR_OF_ONE / len(points(head)))
        frame = np.linalg.inv(np.cov(points(head).T, bias=True) + blur * np.eye(12)) / 12
        offsets = points(body) - points(head).mean(axis=0)
        centre = offsets.mean(axis=0)
        angle = np.arctan(np.sqrt(centre @ frame @ centre))
        distance = np.sqrt(np.einsum("ni,ij,nj->n", offsets, frame, offsets).mean())
        assert measured.angle[body, head] == pytest.approx(angle, rel=0.01)
        assert measured.distance[body, head] == pytest.approx(distance, rel=0.01)
