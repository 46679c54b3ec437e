"""From the detector's spans to mentions, on constructed spans and parses."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from marscope.core.document import Document, Mention, Span
from marscope.formats import plain
from marscope.language.detections import PARTS_OF_SPEECH, Detections
from marscope.language.entity_types import Types, possible_types
from marscope.language.mentions import Kind, all_mentions
from marscope.language.syntax import syntax_of
from marscope.models.choosing import AT_LAST, CERTAIN, fitting_together, likely_spans
from marscope.models.spans import UNDETECTED, chosen_spans
from marscope.models.windows import WINDOW, Pieces, stretches
from marscope.pipeline.analysing import Pipeline

NOUN = PARTS_OF_SPEECH.index("NOUN")


def kept(*spans):
    """Each is a first word, a last word, a head and log odds."""
    table = np.array(spans)
    numbers = fitting_together(table[:, :2].astype(int), table[:, 2].astype(int), table[:, 3])
    return [spans[number][:2] for number in numbers]


def test_of_two_spans_that_cross_the_likelier_is_kept():
    assert kept((0, 2, 1, 1), (2, 4, 3, 2), (4, 4, 4, 0.5)) == [(2, 4), (4, 4)]


def test_a_doubtful_span_is_kept_only_for_a_head_of_its_own():
    assert kept((0, 1, 1, -0.5), (0, 4, 1, -1), (3, 4, 4, -1.5)) == [(0, 1), (3, 4)]


def test_two_likely_spans_share_a_head_only_if_a_conjunct_lies_between_their_ends():
    assert kept((0, 2, 2, 3), (0, 3, 2, 2)) == [(0, 2)]
    assert kept((0, 0, 0, 3), (0, 2, 0, 2), (2, 2, 2, 1)) == [(0, 0), (0, 2), (2, 2)]


def test_a_wanted_pronoun_is_added_unless_it_heads_a_mention():
    assert kept((0, 1, 0, -1), (0, 0, 0, AT_LAST), (5, 5, 5, AT_LAST)) == [(0, 1), (5, 5)]


def test_a_wanted_coordination_is_added_beside_its_first_conjunct():
    assert kept((0, 0, 0, 3), (2, 2, 2, 3), (0, 2, 0, AT_LAST)) == [(0, 0), (0, 2), (2, 2)]


def test_gold_stays_whole_and_its_variants_go():
    spans = (0, 2, 1, CERTAIN), (2, 3, 3, CERTAIN), (0, 1, 1, 5), (0, 2, 1, 9)
    assert kept(*spans) == [(0, 2), (2, 3)]


def test_a_detector_that_likes_everything_gets_as_many_spans_as_words():
    assert len(likely_spans(np.ones((7, 60)))) == 7


@given(
    st.lists(st.tuples(st.integers(0, 160), st.booleans()), max_size=60), st.sampled_from([0, 128])
)
def test_each_word_is_its_own_in_one_window_that_fits(words, context):
    first = np.cumsum([0, *(pieces for pieces, _ in words)])
    sentences = np.cumsum([begins for _, begins in words], dtype=int)
    found = list(stretches(Pieces(None, None, first), sentences, context))
    assert [word for _, own, end in found for word in range(own, end)] == list(range(len(words)))
    assert all(start <= own and first[end] - first[start] <= WINDOW for start, own, end in found)


def with_detections(words, *found, language="en"):
    """Each is a first word, a last word and a head, and has the chance 0.9."""
    document = Document("a", plain.prose_of(words)).in_language(language)
    first, last, head = np.array(found).T
    types = np.tile([0.8, 0.15, 0.05, *[0] * 7], (len(found), 1))
    detections = Detections(first, last, head, np.full(len(found), 0.9), first * 0 + NOUN, types)
    return Pipeline().discourse(document).with_detections(detections)


def proposed(text):
    first, last, chances = text.derived(chosen_spans)
    return {
        " ".join(word.form for word in text.words[start : end + 1]): round(1 - doubt, 2)
        for start, end, doubt in zip(first, last, chances[:, 0], strict=True)
    }


def test_the_network_gives_the_parsers_phrases_their_words_and_their_chances():
    text = with_detections("The old lamp fell on a rug.", (1, 2, 2))
    assert proposed(text) == {"old lamp": 0.9, "a rug": UNDETECTED}


def test_a_mention_that_the_parse_lacks_is_added():
    text = with_detections("Ann resigned quickly.", (0, 0, 0), (0, 2, 1))
    assert proposed(text) == {"Ann": 0.9, "Ann resigned quickly": 0.9}
    assert list(text.derived(all_mentions).values()) == [Kind.NAME, Kind.CLAUSE]


def test_a_conjunct_is_not_taken_for_its_coordination():
    text = with_detections("The old cat and a dog slept.", (1, 2, 2))
    chances = proposed(text)
    assert (chances["old cat"], chances["The old cat and a dog"]) == (0.9, UNDETECTED)


@pytest.fixture
def french():
    found = (0, 0, 0), (0, 5, 0), (2, 5, 3), (5, 5, 5)
    return with_detections("Marie et le chat de Paul dorment. Il pleut.", *found, language="fr")


def test_in_another_language_each_mention_has_a_head_of_its_own(french):
    heads = {(p.first, p.last): p.head.form for p in french.derived(all_mentions)}
    assert heads == {(0, 0): "Marie", (0, 5): "et", (2, 5): "chat", (5, 5): "Paul"}
    assert [word.sentence for word in french.words] == [0] * 8 + [1] * 3


def test_gold_with_other_boundaries_has_the_head_of_the_networks_mention(french):
    heads, _ = french.derived(syntax_of).heads_and_form(Mention((Span(9, 16),)))
    assert [french.words[head].form for head in heads] == ["chat"]


def test_in_another_language_the_types_are_the_networks(french):
    assert set(possible_types(french)) == {Types.PERSON | Types.PLACE}
