"""The grammar of rewriting, with the antecedents given, so that no resolver plays a part.

In a text, ^ stands before the head of the antecedent of the pronouns that follow, and & before
the first noun of a coordination that is one.
"""

import re
from itertools import chain
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import marscope
from marscope.core.document import Form, Span
from marscope.pipeline.analysing import Pipeline
from marscope.pipeline.batches import document_of
from marscope.rewriting.replacing import applied, changes_to, singular


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline()


@pytest.fixture
def rewrite(pipeline):
    def rewrite(marked):
        plain = re.sub("[&^]", "", marked)
        text = pipeline.discourse(document_of(plain))
        marks = {m.start() - n: m[0] for n, m in enumerate(re.finditer("[&^]", marked))}
        answers, antecedent = [], None
        for phrase in text.phrases:
            mark = "&" if phrase.form is Form.COORDINATION else "^"
            if marks.get(phrase.head.span.start) == mark:
                antecedent = phrase
            elif phrase.is_pronoun and antecedent:
                span = Span(text.words[antecedent.first].span.start, end_of(antecedent, text))
                answers.append(answer(phrase, antecedent, span))
        assert answers, "the parse has no phrase at the mark"
        return applied(chain.from_iterable(changes_to(text, answers, 0)), plain)

    return rewrite


def end_of(phrase, text):
    return text.words[phrase.last].span.end


def answer(pronoun, antecedent, span):
    return SimpleNamespace(
        pronoun=pronoun.head.index,
        antecedent=antecedent.head.index,
        antecedent_span=span,
        confidence=1,
    )


def cases(table):
    """Each line has a first sentence that stays, one with pronouns, and what becomes of that."""
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


POSSESSIVES = """
^Ann came in. | She lost her keys. | Ann lost Ann's keys.
^Ann came in. | I saw her. | I saw Ann.
^Ann came in. | I gave her the keys. | I gave Ann the keys.
^Ann came in. | I gave her flowers. | I gave Ann flowers.
^Ann came in. | She gave her talk. | Ann gave Ann's talk.
^Ann came in. | The red one is hers. | The red one is Ann's.
^James came in. | His hat fell. | James's hat fell.
The ^boys came in. | Their ball is lost. | The boys' ball is lost.
The ^children came in. | The ball is theirs. | The ball is the children's.
The ^boss came in. | His hat fell. | The boss's hat fell.
The ^Netherlands is flat. | Its fields are wet. | The Netherlands' fields are wet.
^Ann didn’t come. | Her car broke. | Ann’s car broke.
"""
CAPITALS = """
The ^lamp fell. | Then it broke. | Then the lamp broke.
I hit the ^lamp. | It broke. | The lamp broke.
I hit the ^lamp. | (It broke.) | (The lamp broke.)
^Water is cheap. | I like it. | I like water.
French ^wine is good. | I like it. | I like French wine.
^NASA is large. | I like it. | I like NASA.
I like ^eBay. | It works. | eBay works.
I hit the ^lamp. | NOW IT IS BROKEN. | NOW THE LAMP IS BROKEN.
i hit the ^lamp. | it broke. | the lamp broke.
"""
CONTRACTIONS = """
^Ann is late. | She's angry. | Ann is angry.
^Ann is late. | She’s missed the bus. | Ann has missed the bus.
^Ann is late. | She's never been late. | Ann has never been late.
^Ann is late. | She'd come if she'd known. | Ann would come if Ann had known.
^Ann is late. | She'd better run. | Ann had better run.
^Ann is late. | She'll call. | Ann will call.
I have a ^lamp. | It's made of glass. | The lamp is made of glass.
The ^boys came. | They're tired and they've eaten. | The boys are tired and the boys have eaten.
The ^boys came. | They'd've stayed. | The boys would have stayed.
"""
SINGULAR_THEY = """
The ^student came. | They are late. | The student is late.
The ^student came. | They're late. | The student is late.
The ^student came. | They weren't late. | The student wasn't late.
The ^student came. | They've won and want more. | The student has won and wants more.
The ^student came. | They don't know. | The student doesn't know.
The ^student came. | Do they have a pen? | Does the student have a pen?
The ^student came. | They try hard and watch films. | The student tries hard and watches films.
The ^student came. | They can sing and dance. | The student can sing and dance.
The ^student came. | They want to go. | The student wants to go.
The ^student came. | They sat down and put on a hat. | The student sat down and put on a hat.
The ^student came. | They and I are late. | The student and I are late.
The ^student came. | They know that we are late. | The student knows that we are late.
The ^student came. | Let them go. | Let the student go.
The ^student came. | Their friends are late. | The student's friends are late.
The ^police came. | They were polite. | The police were polite.
The ^user logs in. | He or she types his/her name. | The user types the user's name.
"""
COORDINATIONS = """
&Ann and Bob came. | They were late. | Ann and Bob were late.
&Ann and Bob came. | Their dog barked. | Ann and Bob's dog barked.
A &man and two boys came. | I fed their dog. | I fed the man and the two boys' dog.
I met a &cook, a maid, and a groom. | They left. | The cook, the maid, and the groom left.
A &man in a hat and a woman with a dog came. | They left. | The man and the woman left.
Ask &Ann or Bob. | They know. | Ann or Bob knows.
"""
NAMES = """
A tall ^man in a grey hat came in. | He sat. | The tall man sat.
The ^house that Jack built burned. | Its roof fell. | The house's roof fell.
I saw a big, old, rather shabby wooden ^house. | It leaned. | The wooden house leaned.
I saw a well-known ^actor. | He waved. | The well-known actor waved.
The American writer Mark ^Twain was born here. | He wrote. | Mark Twain wrote.
Ann Lee, a ^doctor, came in. | She sat. | Ann Lee sat.
Ann is a ^doctor. | She works here. | Ann works here.
The ^Bank of England raised rates. | It was right. | The Bank of England was right.
Henry ^VIII was king. | He married. | Henry VIII married.
^Two of the men left. | They were tired. | Those men were tired.
About 200 ^men left. | They were tired. | The men were tired.
^Students who fail must wait. | They may try again. | The students may try again.
Another ^man came in. | He sat. | The other man sat.
I found Ann's ^keys. | They were wet. | Ann's keys were wet.
Acme ^Inc. makes anvils. | Bob sued it. | Bob sued Acme Inc.
"""
QUOTATIONS = """
The ^dog barked. | "It is hungry," I said. | "The dog is hungry," I said.
The ^dog barked. | I said, “Its bowl is empty.” | I said, “The dog’s bowl is empty.”
My ^brother is ill. | He is in bed. | My brother is in bed.
Ann said, "My ^brother is ill." | He was in bed. | The brother was in bed.
I bought a "smart" ^lamp. | It broke. | The lamp broke.
"""
LEFT_ALONE = [
    "^Ann hurt herself.",
    "^Ann is here, isn't she?",
    "^Ann lives on her own.",
    "^Nobody lost their keys.",
    "Every ^student lost their keys.",
    "^This is new. It works.",
    "The ^boys came. They all left.",
    "&Ann and Bob came. I like both of them.",
    "The ^boys came. It was dark.",
    "I like the ^coat. It is easy to see that.",
    "I see a ^lamp. It is a lamp.",
    "The ^firm has a big IT department.",
    'The ^word is short, like "it" and "is".',
]


@pytest.mark.parametrize(
    ("first", "before", "after"),
    cases(POSSESSIVES)
    + cases(CAPITALS)
    + cases(CONTRACTIONS)
    + cases(SINGULAR_THEY)
    + cases(COORDINATIONS)
    + cases(NAMES)
    + cases(QUOTATIONS),
)
def test_a_pronoun_gives_way_to_a_name(rewrite, first, before, after):
    assert rewrite(f"{first} {before}") == f"{re.sub('[&^]', '', first)} {after}"


@pytest.mark.parametrize("marked", LEFT_ALONE)
def test_some_pronouns_stay(rewrite, marked):
    assert rewrite(marked) == re.sub("[&^]", "", marked)


def test_a_name_holds_the_names_of_its_own_pronouns(rewrite):
    assert rewrite("^Ann lost her ^keys. They were wet.").endswith("Ann's keys were wet.")


def test_a_heading_lends_no_capitals(rewrite):
    rewritten = rewrite("Cleaning the ^Printer\n\nDry it. A wet printer fails.")
    assert rewritten == "Cleaning the Printer\n\nDry the printer. A wet printer fails."


@pytest.mark.parametrize("mark", ["😀", "\ud83d"])
def test_an_emoji_is_no_part_of_a_name(rewrite, mark):
    assert rewrite(f"{mark} ^Ann came in. She sat.").endswith(" Ann came in. Ann sat.")
    assert marscope.rewrite_text(f"Ann lost her keys. {mark}") == f"Ann lost Ann's keys. {mark}"


def test_a_name_is_put_on_one_line(rewrite):
    rewritten = rewrite("At the end of the long street I saw an old\n^house. It leaned.")
    assert rewritten.endswith("an old\nhouse. The old house leaned.")


@pytest.mark.parametrize(
    "pair", ["go goes", "fix fixes", "fly flies", "say says", "pass passes", "woo woos"]
)
def test_verbs_take_the_right_ending(pair):
    plural, expected = pair.split()
    assert singular(plural) == expected


GAPS = st.sampled_from([" ", "  ", "\t", "\r\n", "\r", "\n\n", "\xa0", "\ufeff "])


@given(st.lists(GAPS, min_size=3, max_size=3))
def test_every_other_character_stays(gaps):
    def text(pronoun):
        return f"{gaps[0]}Ann came in.{gaps[1]}Then {pronoun} sat down.{gaps[2]}"

    assert marscope.rewrite_text(text("she")) == text("Ann")
