"""The grammar of rewriting, with the antecedents given, so that no resolver plays a part.

In a text, ^ stands before the head of the antecedent of the pronouns that follow, and & before
the first noun of a coordination that is one.
"""

import re
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

import marscope
from marscope.core.document import Form
from marscope.pipeline.analysing import Pipeline
from marscope.pipeline.batches import document_of
from marscope.rewriting.referents import Referents
from marscope.rewriting.replacing import changes_to, singular
from marscope.rewriting.sources import applied

MARK = re.compile(r"[&^](?=\w)")


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline()


@pytest.fixture
def rewrite(pipeline):
    def rewrite(marked):
        plain = MARK.sub("", marked)
        text = pipeline.discourse(document_of(plain))
        marks = {m.start() - n: m[0] for n, m in enumerate(MARK.finditer(marked))}
        antecedents, antecedent = {}, None
        for phrase in text.phrases:
            mark = "&" if phrase.form is Form.COORDINATION else "^"
            if marks.get(phrase.head.span.start) == mark:
                antecedent = phrase
            elif phrase.is_pronoun and antecedent:
                antecedents[phrase.head] = antecedent
        assert antecedents, "the parse has no phrase at the mark"
        changes = changes_to(text, Referents(antecedents, {}))
        return applied(chain.from_iterable(changes), plain).text

    return rewrite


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
Ida came. ^Eva won. | I hugged her. | I hugged Eva.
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
Two ^Danes came in. | They sat. | The Danes sat.
There were ^doors on both sides. | They were locked. | The doors were locked.
^Dogs are loyal. | They bark. | Dogs bark.
Acme ^Inc. makes anvils. | Bob sued it. | Bob sued Acme Inc.
"""
QUOTATIONS = """
The ^dog barked. | "It is hungry," I said. | "The dog is hungry," I said.
The ^dog barked. | I said, “Its bowl is empty.” | I said, “The dog’s bowl is empty.”
My ^brother is ill. | He is in bed. | My brother is in bed.
I bought a "smart" ^lamp. | It broke. | The lamp broke.
"""
OTHER_MOUTHS = """
Ann said, "My ^brother is ill." | He was in bed. | Ann's brother was in bed.
"My ^car broke," said Ann. | "Is it old?" asked Bob. | "Is Ann's car old?" asked Bob.
"My ^car broke," said Ann. | "It is old," said Ann. | "My car is old," said Ann.
"My ^car broke," said the boatman. | It was old. | The boatman's car was old.
"My ^car broke," I said. | It was old. | My car was old.
My ^car broke. | "Is it old?" asked Bob. | "Is the car old?" asked Bob.
"Our ^car broke," said Ann. | "Is it old?" asked Bob. | "Is the car old?" asked Bob.
"Your ^car is here," said Ann. | "I need it," said Bob. | "I need the car," said Bob.
‘My ^car broke,’ said Ann. | ‘Is it old?’ asked Bob. | ‘Is Ann's car old?’ asked Bob.
"""
CHOSEN_PRONOUNS = """
^Kai came in. | Ze lost zir keys. | Kai lost Kai's keys.
^Kai came in. | I saw zir. | I saw Kai.
^Kai came in. | The news made hir smile. | The news made Kai smile.
^Kai came in. | Xe's late, and xyr dog misses xem. | Kai is late, and Kai's dog misses Kai.
^Robin came in. | They have worked here and know us. | Robin has worked here and knows us.
^Robin came in. | They're proud of their work. | Robin is proud of Robin's work.
"""
BARE_VERBS = """
^Ann came in. | The news made her smile. | The news made Ann smile.
^Ann came in. | The joke made her laugh at me. | The joke made Ann laugh at me.
^Ann came in. | The coach made her work harder. | The coach made Ann work harder.
^Ann came in. | The hat made her look old. | The hat made Ann look old.
^Ann came in. | We made her promise. | We made Ann promise.
^Ann came in. | We let her sleep. | We let Ann sleep.
^Ann came in. | Let her rest. | Let Ann rest.
^Ann came in. | We let her drive home. | We let Ann drive home.
^Ann came in. | Tom helped her move. | Tom helped Ann move.
^Ann came in. | Tom helped her cook. | Tom helped Ann cook.
^Ann came in. | Tom helped her pack the bags. | Tom helped Ann pack the bags.
^Ann came in. | I watched her dance. | I watched Ann dance.
^Ann came in. | I heard her scream. | I heard Ann scream.
^Ann came in. | Tom heard her speak. | Tom heard Ann speak.
^Ann came in. | I saw her fall. | I saw Ann fall.
^Ann came in. | I felt her shiver. | I felt Ann shiver.
^Ann came in. | The heat made her sweat. | The heat made Ann sweat.
^Ann came in. | The boss had her wait. | The boss had Ann wait.
^Ann came in. | We saw her park the car. | We saw Ann park the car.
^Ann came in. | I watched her work. | I watched Ann work.
^Ann came in. | I watched her film. | I watched Ann's film.
^Ann came in. | I saw her face the next day. | I saw Ann's face the next day.
^Ann came in. | I have her book. | I have Ann's book.
^Ann came in. | We made her captain. | We made Ann captain.
^Ann came in. | I heard her voice. | I heard Ann's voice.
^Ann came in. | I heard her name. | I heard Ann's name.
^Ann came in. | I saw her face. | I saw Ann's face.
^Ann came in. | I saw her report. | I saw Ann's report.
^Ann came in. | I saw her smile fade. | I saw Ann's smile fade.
^Ann came in. | I saw her dance teacher. | I saw Ann's dance teacher.
^Ann came in. | I made her bed. | I made Ann's bed.
^Ann came in. | I helped her mother. | I helped Ann's mother.
^Ann came in. | The prize helped her career. | The prize helped Ann's career.
^Ann came in. | The noise made her head ache. | The noise made Ann's head ache.
^Ann came in. | The tool made her work easier. | The tool made Ann's work easier.
^Ann came in. | She let her hair down. | Ann let Ann's hair down.
"""
SUFFIXES = """
Blue Sky Foods, ^Ltd. opened a plant. | It is hiring. | Blue Sky Foods, Ltd. is hiring.
Birch Tools, ^Inc. makes saws. | It is hiring. | Birch Tools, Inc. is hiring.
Nordwind, ^LLC makes fans. | Its shop is small. | Nordwind, LLC's shop is small.
Globex Co., ^Ltd. makes fans. | Bob sued it. | Bob sued Globex Co., Ltd.
We sued ^Brill & Sons, Ltd. in May. | It paid. | Brill & Sons, Ltd. paid.
We sued &Brill & Sons in May. | They are rich. | Brill & Sons are rich.
Sam Davis, ^Jr., was late. | He ran. | Sam Davis, Jr. ran.
Sam ^Davis, Jr., was late. | He ran. | Sam Davis, Jr. ran.
Ann Lee, ^Ph.D., spoke. | She sat. | Ann Lee sat.
"""
TOLD_APART = """
The &king of Fez and the king of Ur met. | They ate. | The king of Fez and the king of Ur ate.
The &son of Ann and the son of Bob met. | Tom fed them. | Tom fed the son of Ann and the son of Bob.
The ^head of sales met the head of design. | He was late. | The head of sales was late.
The ^girl who sang met the girl who danced. | She bowed. | The girl who sang bowed.
I saw a tall, thin ^man and a short, thin man. | He bowed. | The tall, thin man bowed.
The ^key to the shed is not the key to the car. | It is rusty. | The key to the shed is rusty.
The ^head of sales met the cook. | He was late. | The head was late.
^Ann, who sang, met Bob. Ann, who was tired, sat. | She ate. | Ann ate.
"""
PARTITIVES = """
I met ^farmers. | Some of them were angry. | Some of the farmers were angry.
I met ^farmers. | Three of them spoke. | Three of the farmers spoke.
I met ^farmers. | None of them spoke. | None of the farmers spoke.
I met ^farmers. | The oldest of them spoke. | The oldest of the farmers spoke.
I met ^farmers. | The rest of them left. | The rest of the farmers left.
I met ^farmers. | Most of their cows died. | Most of the farmers' cows died.
^Farmers work hard. | I am fond of them. | I am fond of farmers.
We bought ^milk. | Half of it was sour. | Half of the milk was sour.
The ^farmers came. | Each of them spoke. | Each of the farmers spoke.
We saw ^Paris. | Much of it is old. | Much of Paris is old.
"""
KIN = """
^Mother is here. | Ask her. | Ask Mother.
^Mum is ill. | I took her temperature. | I took Mum's temperature.
^Father sat. My father is tall. | I fed him. | I fed Father.
^Grandma came. | We hugged her. | We hugged Grandma.
Aunt ^Polly sat. | I fed her. | I fed Aunt Polly.
The ^mother sat. | I fed her. | I fed the mother.
"""
LEFT_ALONE = [
    "^Ann hurt herself.",
    "^Ann is here, isn't she?",
    "^Ann lives on her own.",
    "^Ann made her move.",
    "^Agent: I am here.\nCustomer: It is broken.",
    '^Ann said, "She is late."',
    "Ida: Hello.\n^Bob: Is he here?",
    "The ^girl who sang met the girl who danced. I liked her hat.",
    "A &man and a man came. They left.",
    "The ^boys came. The two of them left.",
    "The ^man who sold the farm that lay beyond the old mill met the man who sold the farm that"
    " lay beyond the old bridge. He smiled.",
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
    + cases(QUOTATIONS)
    + cases(OTHER_MOUTHS)
    + cases(CHOSEN_PRONOUNS)
    + cases(BARE_VERBS)
    + cases(SUFFIXES)
    + cases(TOLD_APART)
    + cases(PARTITIVES)
    + cases(KIN),
)
def test_a_pronoun_gives_way_to_a_name(rewrite, first, before, after):
    assert rewrite(f"{first} {before}") == f"{MARK.sub('', first)} {after}"


@pytest.mark.parametrize("marked", LEFT_ALONE)
def test_some_pronouns_stay(rewrite, marked):
    assert rewrite(marked) == MARK.sub("", marked)


def test_a_name_holds_the_names_of_its_own_pronouns(rewrite):
    assert rewrite("^Ann lost her ^keys. They were wet.").endswith("Ann's keys were wet.")


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ("Ida: My ^dog is ill.\nBob: Is it old?", "Is Ida's dog old?"),
        ("Ida: My ^dog is ill.\nBob: Oh dear.\nIda: It is old.", "My dog is old."),
        ("Ida: Your ^dog is here.\nBob: Is it wet?", "Is the dog wet?"),
        ("Sam: My ^car broke down.\nKim: Is it at the garage?", "Is Sam's car at the garage?"),
    ],
)
def test_my_and_your_stay_in_their_own_mouths_in_a_chat(rewrite, turns, expected):
    assert rewrite(turns).endswith(expected)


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
