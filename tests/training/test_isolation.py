"""A test file reaches nothing that is learned."""

import numpy as np

import kgcomplete
from kgcomplete.store.archive import Archive
from tests.graphs import firms, hide, write_tsv

LEARNED = ("vectors", "judge", "calibration", "paths", "profiles")


def fitted_beside(folder, train, valid, test):
    """The learned arrays and the validation curves, after a fit and an evaluation."""
    folder.mkdir()
    for name, triples in ("train", train), ("valid", valid), ("test", test):
        write_tsv(folder / f"{name}.tsv", triples)
    settings = kgcomplete.Settings("simple+", dim=16, device="cpu")  # A GPU's sums vary.
    path = folder / "model/model.safetensors"
    model = kgcomplete.fit(
        folder / "train.tsv", valid=folder / "valid.tsv", model=path.parent, settings=settings
    )
    saved = path.read_bytes()
    model.evaluate(folder / "test.tsv", [folder / "valid.tsv", folder / "test.tsv"])
    assert path.read_bytes() == saved
    arrays = [array for part in LEARNED for array in Archive(path).section(part).values()]
    return [*arrays, np.array(model.summary.validation.curves["simple+"])[:, ::2]]


def test_only_the_valid_file_reaches_early_stopping_and_calibration(tmp_path):
    train, hidden = hide(firms(count=15), share=0.3)
    valid, test, other = hidden[::3], hidden[1::3], hidden[2::3]
    first = fitted_beside(tmp_path / "first", train, valid, test)
    other_test = fitted_beside(tmp_path / "other-test", train, valid, other)
    other_valid = fitted_beside(tmp_path / "other-valid", train, other, test)
    assert all(map(np.array_equal, first, other_test))
    assert not all(map(np.array_equal, first, other_valid))
