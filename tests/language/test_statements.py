import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphsvc.language.statements import independent_clauses, parse_sentences, statements_of


def sentences(text):
    return [sentence for _, sentence in parse_sentences([text])]


def statements(text):
    return [statement for sentence in sentences(text) for statement in statements_of(sentence)]


def triples(text):
    return [(each.subject.text, each.predicate.text, each.object and each.object.text) for each in statements(text)]


def test_a_sentence_gives_a_statement_for_each_verb_list_member_and_aside():
    assert triples("The museum, which owns a harp, sells maps and tickets.") == [
        ("The museum", "owns", "a harp"),
        ("The museum", "sells", "maps"),
        ("The museum", "sells", "tickets"),
    ]


def test_a_date_is_a_qualifier():
    (statement,) = statements("The agency began an investigation in 1995.")
    assert (statement.object.text, [each.text for each in statement.qualifiers]) == ("an investigation", ["in 1995"])


@pytest.mark.parametrize(
    ("text", "denied", "modality"),
    [
        ("The plan was never approved.", True, "certain"),
        ("No planet orbits the star.", True, "certain"),
        ("The team failed to find water.", True, "certain"),
        ("The server is not only fast but also cheap.", False, "certain"),
        ("Smoking may cause cancer.", False, "possible"),
        ("The drug probably works.", False, "probable"),
        ("The firm allegedly paid a bribe.", False, "reported"),
        ("If it rains, the match will be cancelled.", False, "possible"),
        ("The firm plans to buy a mill.", False, "unknown"),
    ],
)
def test_denials_and_hedges_are_kept(text, denied, modality):
    assert [(each.denied, each.modality) for each in statements(text)] == [(denied, modality)]


def test_reported_words_keep_their_speaker_and_their_own_denial():
    outer, inner = statements("The report says that the dome is not safe.")
    assert (outer.denied, outer.speaker) == (False, None)
    assert (inner.denied, inner.modality, inner.speaker.text) == (True, "reported", "The report")


def test_a_quotation_lasts_over_several_sentences():
    found = statements('"The dome is old. The roof leaks badly. The floor is wet." The museum closed.')
    assert [each.modality for each in found] == ["quoted", "quoted", "quoted", "certain"]


@pytest.mark.parametrize("text", ["Is the moon made of cheese?", "Close the door."])
def test_questions_and_commands_assert_nothing(text):
    assert statements(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Nobody believes that the earth is flat.",
        "The company denied that the earth is flat.",
        "There is no evidence that the earth is flat.",
    ],
)
def test_a_doubted_clause_is_not_asserted(text):
    assert [subject for subject, _, _ in triples(text) if subject == "the earth"] == []


def test_a_wrapped_line_joins_its_sentence_and_a_heading_does_not():
    found = sentences("# Results\r\nThe mirror weighs\r\nforty kilograms.\r\n\r\n- The dome leaks")
    assert [each.text for each in found] == ["Results", "The mirror weighs\r\nforty kilograms.", "The dome leaks"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The museum owns a harp and sells tickets.", 2),
        ("The museum owns a harp or sells tickets.", 1),
        ("In 1990 the museum bought a harp and sold a drum.", 1),
        ("The museum did not buy a harp and sell a drum.", 1),
        ("The museum bought a harp and sold it.", 1),
    ],
)
def test_clauses_come_apart_only_where_each_stands_alone(text, count):
    assert len(independent_clauses(sentences(text)[0])) == count


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(
            [
                *["the", "dog", "is", "not", "and", "who", "said", "5", ",", ".", '"', "😀", "é", "é", "-", "("],
                "\r\n",
                "\t",
                "\xa0",
            ]
        )
    )
)
def test_offsets_are_exact_for_any_text(pieces):
    text = " ".join(pieces)
    for sentence in sentences(text):
        assert text[sentence.start : sentence.end] == sentence.text
        assert all(text[word.start : word.end] == word.text for word in sentence.words)
        assert all(each.subject.text for each in statements_of(sentence))
