import numpy as np

from graphsvc.language.embeddings import embed


def test_near_fields_are_closer_than_far_ones():
    optics, photonics, law = embed(["optics", "photonics", "tax law"])
    assert optics @ photonics > optics @ law + 0.2


def test_a_vector_does_not_depend_on_the_other_texts():
    assert np.array_equal(embed(["optics"])[0], embed(["tax law", "optics", "law " * 900, "optics"])[3])
