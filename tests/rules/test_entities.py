"""Chains that no reader would make, and those that any reader would."""

import pytest

import marscope


def chain_of(text, mention, **options):
    """The other mentions in the chain of the last one with these words."""
    answers = marscope.resolve_text(text, mentions="all", **options)
    own = [answer for answer in answers if answer.pronoun_text == mention][-1]
    return [a.pronoun_text for a in answers if a.entity == own.entity and a is not own]


ALONE = [
    # Shared surnames
    ("Clara Renner plays the cello. Sonja Renner plays the flute.", "Sonja Renner"),
    ("Peter Vance sold the farm. Martin Vance bought a boat.", "Martin Vance"),
    ("Dr. Alan Moss spoke first. Moss thanked us. Then Dr. Paul Moss rose.", "Dr. Paul Moss"),
    ("J. Harker wrote the diary. M. Harker typed the copy.", "M. Harker"),
    # Titles
    (
        "Mr. Tolland locked the shop. Mrs. Tolland counted the coins. Later Mr. Tolland made tea.",
        "Mrs. Tolland",
    ),
    ("Mrs. Dunne poured the tea. Miss Dunne passed the cups.", "Miss Dunne"),
    ("Lord Ashby rode to town. Lady Ashby stayed behind.", "Lady Ashby"),
    ("Mr. Oake came in. Oake sat down. Then Mrs. Oake arrived.", "Mrs. Oake"),
    # Names that differ in one word
    (
        "The University of Ghent hired two chemists. The University of Bonn hired none.",
        "The University of Bonn",
    ),
    ("North Dakota grows wheat. South Dakota raises cattle.", "South Dakota"),
    ("East Sussex has cliffs. West Sussex has downs.", "West Sussex"),
    ("Acorn Inc. cut its prices. Birch Inc. went bankrupt.", "Birch Inc."),
    ("We crossed the Red River at dawn. We reached the Green River at dusk.", "the Green River"),
    ("Table 1 lists the costs. Table 2 lists the gains.", "Table 2"),
    # One description, two names
    (
        "I need a song by singer Rosa Vidal. I need a song by singer Jana Novak.",
        "a song by singer Jana Novak",
    ),
    ("The train to Leeds was late. The train to York was full.", "The train to York"),
    ("The mayor of Turin resigned. The mayor of Lyon stayed on.", "The mayor of Lyon"),
    # Dates
    ("Joshua Hale (1818 – January 8, 1880) was a baker.", "January 8, 1880"),
    ("Edith Crane (March 3, 1902 – May 9, 1975) painted ships.", "May 9, 1975"),
]


@pytest.mark.parametrize(("text", "mention"), ALONE)
def test_it_joins_no_chain(text, mention):
    assert chain_of(text, mention) == []


@pytest.mark.parametrize(
    ("text", "mention", "wanted", "other"),
    [
        ('"I am cold," said Greta.\n\n"I am hungry," said Felix.', "I", "Felix", "Greta"),
        ('"I am cold," said Greta. "I am hungry," said Felix.', "I", "Felix", "Greta"),
        ("“I won,” Tom said. “I lost,” Ann said. “I know,” Tom said.", "I", "Tom", "Ann"),
        ("Lea: I booked the room.\nTom: I will bring the slides.", "I", "Tom", "Lea"),
        ("Ida: I am late.\nMax: I can wait.\nIda: I am sorry.", "I", "Ida", "Max"),
        (
            'Greta shut the door. "I am leaving tonight."\n\n'
            'Felix stared at the floor. "I will stay."',
            "I",
            "Felix",
            "Greta",
        ),
        (
            '"Felix, will you feed the cat?" asked Greta. "I will," said Felix.',
            "I",
            "Felix",
            "Greta",
        ),
        ('"Felix, will you feed the cat?" asked Greta.', "you", "Felix", "Greta"),
        ("‘I found the key,’ said Greta.\n\n‘I lost the map,’ said Felix.", "I", "Felix", "Greta"),
        ('"I paid," said Mr. Hale.\n\n"I did not," said Mrs. Hale.', "I", "Mrs. Hale", "Mr. Hale"),
        ('I met Dora at the gate. "I can carry it," she said.', "I", "Dora", "the gate"),
        ("Alex: Did my parcel come?\nJo: Yes. I left it outside.", "I", "Jo", "Alex"),
        (
            'Dora was twelve, and her brother Sam was nine. "I can swim," she said.\n\n'
            'Sam kicked a stone. "I can too."',
            "I",
            "Sam",
            "Dora",
        ),
        # Forms of one name
        (
            "Robert Lind met Paul Berg. It rained. Bob left early.",
            "Bob",
            "Robert Lind",
            "Paul Berg",
        ),
        (
            "Eva Lind met Paul Lind. It rained. Mrs. Lind left.",
            "Mrs. Lind",
            "Eva Lind",
            "Paul Lind",
        ),
        ("Eva Lind met Paul Lind. It rained. E. Lind paid.", "E. Lind", "Eva Lind", "Paul Lind"),
        ("Acorn Inc. sued Birch Ltd. in May. Acorn lost.", "Acorn", "Acorn Inc.", "Birch Ltd."),
        ("Ann Moss came. Her aunt, Rita Kay, left. Moss sat.", "Moss", "Ann Moss", "Rita Kay"),
    ],
)
def test_it_joins_one_entity_and_not_the_other(text, mention, wanted, other):
    chain = chain_of(text, mention)
    assert wanted in chain
    assert other not in chain


@pytest.mark.parametrize(
    "text",
    [
        "Olga lit the stove. Olga boiled the water, and she sliced the bread. I watched from the "
        "door, and I said nothing.",
        "The captain came aboard at six. Hugo followed him. I stayed on the quay.",
        '"I am tired," said Marta. I carried the bags upstairs.',
        'Marta sat down. "I am tired," she said. I carried the bags upstairs.',
    ],
)
def test_the_narrator_is_none_of_the_characters(text):
    assert set(chain_of(text, "I")) <= {"I"}
    assert len(chain_of(text, "I")) == text.split('"')[-1].count("I ") - 1


@pytest.mark.parametrize(
    ("text", "mention", "wanted"),
    [
        ("Globex Corp. raised prices. The company blamed fuel.", "The company", "Globex Corp."),
        ("I am Olga. I bake bread.", "I", "Olga"),
        ("Eric Blair was George Orwell.", "George Orwell", "Eric Blair"),
        (
            "The ferry left without us. That ruined the weekend.",
            "That",
            "The ferry left without us.",
        ),
    ],
)
def test_what_the_sentence_says_outright_is_linked(text, mention, wanted):
    assert wanted in chain_of(text, mention)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("{} said on Tuesday that it would close two plants.", "Brightwell Foods, Inc."),
        ("Shares of {} fell after it cut its forecast.", "Harlow Tools, Ltd."),
        ("{} announced a recall on Monday. It blamed a supplier.", "Acorn Labs, Inc."),
    ],
)
def test_a_firm_is_one_mention_in_spite_of_its_comma(text, name):
    entities = marscope.entities(text.format(name))
    assert [one.name for one in entities if one.mentions[0].text == name] == [name]
    assert not [one for one in entities if one.mentions[0].text in name.split(", ")]


@pytest.mark.parametrize(
    "turn", ["Thanks. I will ask.", "A fine day. I agree.", "Coffee, I think."]
)
def test_no_mention_runs_over_a_speakers_label(turn):
    text = f"Alex: Did my parcel arrive?\nJo: I left it outside.\nAlex: {turn}"
    words = [answer.pronoun_text for answer in marscope.resolve_text(text, mentions="all")]
    assert words.count("Alex") == 2
    assert not [one for one in words if ":" in one]


def test_a_filter_names_the_mention_that_clashes_and_has_a_switch():
    text = "Clara Renner came in. Renner sat down. Sonja Renner stood."

    def reasons(**options):
        answer = marscope.resolve_text(text, mentions="all", explain=True, **options)[-1]
        row = next(one for one in answer.candidates if one.text == "Renner")
        return [reason.reason for reason in row.reasons if reason.id == "namesake"]

    assert reasons() == ["its entity is “Clara Renner”, which has another name"]
    assert reasons(off=["namesake"]) == []


def test_the_words_of_a_mention_are_chosen_and_explained():
    text = "We sold the baker's van. In fact, the baker paid."
    answers = marscope.resolve_text(text, mentions="all", explain=True)
    words = [answer.pronoun_text for answer in answers]
    assert "the baker's" in words
    assert "fact" not in words
    owner = next(one for one in answers[-1].candidates if one.text == "the baker's")
    assert any("takes in “'s”" in reason.reason for reason in owner.reasons)
    every = marscope.resolve_text(text, mentions="all", off=["SPAN"])
    assert "fact" in [answer.pronoun_text for answer in every]
