from collections import defaultdict

import pytest

from graphsvc.language.normalise import label_key
from graphsvc.language.placement.bridge import landmarks
from graphsvc.language.senses import listed_senses
from graphsvc.language.vocabulary import Entry, Vocabulary, backbone


def test_an_entry_is_found_by_a_variant_of_any_of_its_names():
    entry = Entry("1", "earth sciences", alt_labels=("geosciences",), translations=(("de", "Geowissenschaften"),))
    vocabulary = Vocabulary([entry])
    assert [vocabulary.find(name) for name in ("Earth Science", "geoscience", "GEOWISSENSCHAFTEN")] == [(entry,)] * 3
    assert vocabulary.find("earth") == ()


def test_ancestors_go_upwards_and_end_in_a_cycle():
    vocabulary = Vocabulary([Entry("a", "a", 0, "c"), Entry("b", "b", 1, "a"), Entry("c", "c", 2, "b")])
    assert [entry.id for entry in vocabulary.ancestors(vocabulary["c"])] == ["b", "a"]


def test_two_entries_cannot_share_an_id():
    with pytest.raises(ValueError, match="'a'"):
        Vocabulary([Entry("a", "one"), Entry("a", "other")])


def test_every_parent_in_the_backbone_is_one_level_up():
    for entry in backbone():
        parents = [backbone()[parent] for parent in filter(None, (entry.parent_id, *entry.other_parent_ids))]
        assert {parent.level for parent in parents} == ({entry.level - 1} if entry.level else set()), entry.id


def test_only_qualified_senses_share_a_name_in_the_backbone():
    named = defaultdict(set)
    for entry in backbone():
        for name in entry.names:
            named[label_key(name)].add(entry.id)
    assert [ids for ids in named.values() if len(ids) > 1 and not all("(" in one for one in ids)] == []
    assert {entry.parent_id for entry in backbone().find("morphology")} == {"biology", "linguistics"}


def test_listed_senses_name_departments_of_the_backbone():
    named = {name for senses in listed_senses().values() for sense in senses for name in sense}
    assert named - {entry.id for entry in backbone() if entry.level == 1} == set()


def test_listed_topics_are_under_departments_and_are_no_entries_of_the_backbone():
    topics = landmarks()[len(backbone()) :]
    assert {backbone()[topic.parent_id].level for topic in topics} == {1}
    assert [topic.label for topic in topics if backbone().find(topic.label)] == []
