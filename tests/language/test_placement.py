import numpy as np
import pytest

from graphsvc.errors import InputError
from graphsvc.language.embeddings import nearest, unit
from graphsvc.language.placement import Placer
from graphsvc.language.placement.atlas import atlas
from graphsvc.language.placement.bridge import parts
from graphsvc.language.placement.overlap import Overlap
from graphsvc.language.vocabulary import Entry, Vocabulary
from tests.embedding import embed_once

FIELDS = ["Medicine", "Engineering", "Humanities", "Mathematics", "Economics"]


def placer(entries=None, level=None):
    return Placer(Vocabulary(entries or [Entry(label, label) for label in FIELDS]), level, embed_once)


def best(placer, *labels, **options):
    return [rank[0].entry.id for rank in placer.rank(labels, **options)]


def test_labels_go_to_their_discipline_without_a_shared_word():
    labels = ["retinal detachment", "suspension bridges", "Baroque painting", "modular forms"]
    assert best(placer(), *labels) == FIELDS[:4]


def test_a_german_label_is_placed_through_its_translation():
    assert best(placer(), "Zahlentheorie", "Augenheilkunde") == ["Mathematics", "Medicine"]


@pytest.mark.parametrize(
    "known",
    [
        [Entry("b", "Unit B", alt_labels=("honey bees",))],
        [Entry("b", "Unit B", definition="Studies honey bees and their hives.")],
        [Entry("b", "Unit B"), Entry("b1", "honey bees", 1, "b")],
    ],
)
def test_a_parent_is_known_by_more_than_its_label(known):
    assert best(placer([Entry("a", "Unit A"), Entry("c", "Unit C"), *known], level=0), "beekeeping") == ["b"]


def test_ancestors_tell_namesakes_apart():
    tops = [Entry("m", "Music"), Entry("p", "Physics")]
    theories = [Entry("m1", "Theory", 1, "m"), Entry("p1", "Theory", 1, "p")]
    assert best(placer(tops + theories, level=1), "counterpoint and harmony", "quantum gravity") == ["m1", "p1"]


def test_the_vocabularys_own_filing_outweighs_the_usual_one():
    entries = [Entry("e", "Economics"), Entry("m", "Mathematics"), Entry("s", "statistics", 1, "e")]
    assert best(placer(entries, level=0), "Statistics") == ["e"]


def test_what_a_label_excludes_does_not_draw_it():
    jobs = placer([Entry("a", "dog groomer"), Entry("b", "horse groomer")])
    assert jobs.rank(["Groomers, except dog groomers"]) == jobs.rank(["Groomers"])


def test_context_decides_an_ambiguous_label():
    contexts = ["broken bones in elderly patients", "cracks in welded steel beams"]
    assert best(placer(), "fracture", "fracture", contexts=contexts) == ["Medicine", "Engineering"]


def test_only_the_allowed_parents_are_ranked():
    ranks = placer().rank(["modular forms"] * 2, among=[{"Medicine", "Economics", "unknown"}, set()])
    assert [{placement.entry.id for placement in rank} for rank in ranks] == [{"Medicine", "Economics"}, set()]


def test_a_result_depends_on_no_other_label_and_on_no_order():
    labels = ["optimal taxation", "knee surgery", "Latin verse"]
    backwards = placer([Entry(label, label) for label in reversed(FIELDS)])
    assert placer().rank(labels) == [backwards.rank([label])[0] for label in labels]


def test_a_lone_parent_is_not_certain_for_a_label_that_does_not_fit():
    (fitting,), (stray,) = placer([Entry("m", "Mathematics")]).rank(["algebraic topology", "parking permits"])
    assert fitting.score > 0.8 > 0.5 > stray.score


@pytest.mark.parametrize(
    ("label", "fields"),
    [
        ("Marine and Polar Ecology", ["marine ecology", "polar ecology"]),
        ("Physics and Materials Science", ["physics", "materials science"]),
        ("Civil, Mechanical & Ocean Engineering", ["civil engineering", "mechanical engineering", "ocean engineering"]),
    ],
)
def test_a_joint_parent_shares_its_head_only_with_parts_that_need_one(label, fields):
    assert parts(label) == fields


def test_a_trade_is_told_from_the_engineering_near_it():
    schools = placer([Entry(label, label) for label in ("Engineering", "Skilled trades", "Health")])
    assert best(schools, "bicycle repair", "seismic design of frames") == ["Skilled trades", "Engineering"]


def test_many_parents_are_ranked_by_their_other_names_too():
    many = [Entry(f"n{number}", f"grade {number}") for number in range(501)]
    assert best(placer([*many, Entry("x", "postie", alt_labels=("mail carrier",))]), "Rural Mail Carriers") == ["x"]


def test_under_many_names_in_the_singular_a_plural_is_read_in_the_singular():
    jobs = placer([*(Entry(f"n{number}", f"grade {number}") for number in range(501)), Entry("x", "baker")])
    assert jobs.rank(["pastry cooks"]) == jobs.rank(["pastry cook"])


def test_a_missing_level_is_refused_with_those_that_exist():
    with pytest.raises(InputError, match=r"level 3\. Its levels: 0"):
        placer(level=3)


def test_a_broad_heading_draws_the_departments_that_it_covers():
    groups = placer([Entry(label, label) for label in ("Basic medicine", "Clinical medicine", "Area studies")])
    assert best(groups, "Ophthalmology", "cell physiology") == ["Clinical medicine", "Basic medicine"]


def test_words_that_only_start_alike_are_not_shared():
    overlap = Overlap([Entry("a", "Microelectronics"), Entry("b", "Microeconomic theory")])
    assert overlap.features("applied microeconomics").any(axis=0).tolist() == [False, True]


def test_a_residual_parent_takes_only_what_fits_no_other():
    names = ["Civil engineering", "Electrical engineering", "Mechanical engineering", "Other engineering", "History"]
    engineering = placer([Entry(name, name) for name in names])
    assert best(engineering, "coastal engineering", "food engineering") == [names[0], names[3]]


def test_many_labels_find_their_look_alikes_without_all_meeting():
    random = np.random.default_rng(0)
    vectors = np.repeat(atlas().vectors[:9000:3], 2, axis=0)
    vectors[:2400] = vectors[0]  # A crowd around one entry.
    vectors = unit(vectors + random.normal(0, 0.015, vectors.shape).astype(np.float32))
    rows, likeness = atlas().neighbourhoods(vectors).among_themselves(3, 0.8)
    exact = nearest(vectors, vectors, 3)[0]
    assert (rows[2400:, :2] == exact[2400:, :2]).mean() > 0.99
    assert (likeness[:2400] >= 0.8).all()
    assert all(len(set(own)) == 3 for own in rows[:2400].tolist())
