"""The words of the screens and their messages, for a reader who is new to the field."""

from marscope.core.document import Category
from marscope.studies.diagnosis import causes, chain_errors
from marscope.studies.diagnosis.causes import Cause
from marscope.studies.diagnosis.phenomena import PHENOMENA
from marscope.verbs.classes import EXAMPLES

# Each fits one line of a small screen.
CAUSES = {
    Cause.FILTERED: "The classifier wrongly judged that it stands for no noun phrase.",
    Cause.SPURIOUS: "It got an answer, but gold gives it no single earlier noun phrase.",
    Cause.UNEXTRACTED: "The parser did not recognise the antecedent as a noun phrase.",
    Cause.WINDOW: "The antecedent is further back than the preset lets the resolver look.",
    Cause.REMOVED: "A filter ruled the antecedent out before any score counted.",
    Cause.OUTSCORED: "The antecedent was a candidate, but another one had a higher total.",
    Cause.TIE: "Two candidates had the same total, and the wrong one was chosen.",
    Cause.INHERITED: "It follows an earlier pronoun, whose own answer is wrong.",
    Cause.UNRESOLVED: "The system gave it no earlier noun phrase.",
    Cause.MISLINKED: "The system chose another entity, and its reasons are not known.",
}
# What a pronoun without an antecedent does, and an example.
CATEGORIES = {
    Category.PLEONASTIC: ("stands for nothing", "It is raining."),
    Category.CLAUSE: ("stands for a clause", "She left, and it annoyed him."),
    Category.CATAPHORIC: ("points ahead", "When it fell, the vase broke."),
    Category.PROACTION: ("stands for an action", "He said to wait, so I did it."),
    Category.TOPIC: ("is the matter at hand", "Keep it short."),
    Category.IDIOMATIC: ("is part of an idiom", "Take it easy."),
}

TEXT = {
    "mention": "Words that refer to something, such as “Ann”, “the lamp” or “she”.",
    "entity": "The person or thing that a mention refers to.",
    "chain": "All the mentions of one entity.",
    "anaphor": "A mention that points back to an earlier one, as “it” mostly does.",
    "antecedent": "The earlier mention that it points back to. A split antecedent has several "
    "parts, as in “Ann met Bob, and they left”.",
    "cataphor": "A pronoun that points ahead: “When she arrived, Mary smiled”.",
    "noun phrase": "A noun with the words that go with it: “the old lamp”. NP for short. With a "
    "preposition in front, it is a prepositional phrase, or PP.",
    "head": "The main word of a phrase: “lamp” in “the old lamp”.",
    "nominal": "Said of an “it” that stands for a noun phrase, unlike that of “it rains”.",
    "span": "A stretch of words in the text.",
    "lemma": "A word as a dictionary lists it: “run” for “ran”.",
    "argument": "A subject or an object of a verb.",
    "clause": "A verb with its arguments. A complementiser, such as “that”, can begin one.",
    "appositive": "A phrase that renames the one before it: “Ann, the cook”.",
    "conjunct": "One of the phrases that “and” or “or” joins.",
    "reflexive": "A pronoun that ends in “self” or “selves”.",
    "animate": "Said of a person or an animal.",
    "salient": "Prominent in the reader's mind, and so likely to be referred to again.",
    "corpus": "All the documents that are open. A genre is one kind of them, such as news.",
}
ANNOTATING = {
    "gold": "The right answers, as people have given them: those in the file, with your edits.",
    "proposal": "What the resolver suggests for a mention that nobody has decided yet.",
    "link": "To put one mention into an entity.",
    "merge": "To make two entities one, with all their mentions.",
    "split": "To move some mentions out of their entity, into a new one.",
    "scope": "What the review steps through: he, she, it and they, or all mentions.",
    "layout": "What the table shows: the entities to choose from, or the candidates' scores.",
    "sign off": "To declare that a document is completely annotated.",
    "blind": "Said of a review that hides the answers and all gold but your own.",
    "dispute": "A mention on which annotators differ. In an adjudication, a judge settles each "
    "by taking one annotator's side, or by deciding anew.",
    "superseded": "Said of an edit that a later one has replaced.",
    "export": "To write gold or answers in a format that other tools read: CoNLL-U with CorefUD, "
    "CoNLL-2012, brat or jsonlines.",
}
RESOLVER = {
    "resolver": "The part of marscope that finds antecedents. What it chooses is its answer.",
    "system": "Another program, whose answers you have loaded with --system.",
    "parser": "The program that finds the words, phrases and grammar of a text.",
    "candidate": "A phrase that the resolver considers as the antecedent.",
    "window": "How many sentences back the resolver looks for candidates.",
    "filter": "A rule that rules a candidate out, or leaves a pronoun without an answer.",
    "indicator": "A rule that scores the candidates. The highest total wins. A rule fires on a "
    "candidate when it scores it or rules it out. The page Rules lists them all.",
    "weight": "A number by which an indicator's scores are multiplied.",
    "switch": "It turns one indicator or filter on or off. To flip it is to change it.",
    "preset": "A named set of switches and scores. A * after the name says that you changed it.",
    "classifier": "A model that has learned from examples. One judges whether an “it” is "
    "nominal, and one finds the class of a verb. Its clues are also called features.",
    "tag": "A word of your own for a kind of case, which # gives. Among a classifier's clues, it "
    "is a code for a part of speech, such as NN for a noun or VBZ for a verb like “runs”.",
    "slice": "The pronouns that match a query. The review and its figures then keep to them.",
    "pin": "To keep the present settings as the baseline, with which changes are compared.",
    "variant": "In the scratchpad, a second version of your text, to compare with the first.",
}
EXPERIMENTS = {
    "the paper": "Mitkov, Evans and Orasan (2002), whose method, MARS, is the preset mars. For "
    "verbs, it is Sarkar and Tripasai (2002).",
    "tuning": "Looking for the scores that give most right answers. The genetic search does so "
    "by keeping and mixing the best sets of scores, in rounds that are called generations.",
    "seed": "The number that fixes the random choices of a search.",
    "upper bound": "A figure that is measured on the very texts that the scores were tuned on. "
    "New text would get less. UB for short.",
    "cross-validated": "Measured on documents that were held out of the tuning.",
    "precision": "Of the things found, the share that is right.",
    "recall": "Of the things to be found, the share that was found. F1 combines the two.",
}
VERBS = {
    "role": "What an argument does. An agent acts, a causer brings a change about, and a theme "
    "undergoes it. An experiencer feels, because of a stimulus. A holder has something, and a "
    "recipient gets it.",
    "class": "A group of verbs that give their arguments the same roles. There are these:",
    **{str(name): example for name, example in EXAMPLES.items()},
    "0.92": "After a class, how sure the classifier is of it, from 0 to 1.",
    "tree": "A simpler classifier, which asks one question after another about a verb's uses.",
    "frame": "A pattern that a verb is used in, such as with an object and a clause.",
    "PropBank": "A corpus in which people have marked the roles of verbs.",
    "VerbNet": "A dictionary of classes of verbs.",
    "list": "A short list of verbs and their classes that comes with marscope.",
}

GLOSSARY: dict[str, dict[str, str]] = {
    "The text": TEXT,
    "Annotating": ANNOTATING,
    "The resolver": RESOLVER,
    "The classes of a pronoun without an antecedent": {
        category: f"It {meaning}: “{example}”"
        for category, (meaning, example) in CATEGORIES.items()
    },
    "Phenomena, which are what is so in the text and its gold": {
        one.id: f"{one.about} As in: {one.example}" for one in PHENOMENA
    },
    "The causes of a pronoun's error": {
        cause: f"{causes.MEANINGS[cause].capitalize()}. {CAUSES[cause]}" for cause in Cause
    },
    "The errors of whole chains": {str(kind): text for kind, text in chain_errors.MEANINGS.items()},
    "Experiments": EXPERIMENTS,
    "Verbs": VERBS,
}
