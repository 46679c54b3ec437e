"""Whether a pronoun is possessive. For "her" the parser cannot be trusted: it reads "made her
cry" as it reads "heard her voice"."""

from marscope.language.arguments import subject_of
from marscope.language.discourse import Discourse
from marscope.language.lexicon import noun_senses, verb_senses
from marscope.language.phrases import POSSESSIVES
from marscope.language.tree import Word
from marscope.rewriting.referents import Referents

EITHER_CASE = ("her", "zir", "hir")
# The parser may take these for nouns, as in "call her first".
ADVERBS = frozenset("first last again today tomorrow yesterday".split())
GIVING = frozenset("give hand offer lend owe wish".split())
APPOINTING = frozenset("make elect appoint crown".split())
# These take an object and then a verb without "to". A word after "her" that could be a verb
# mostly is one after the first kind, and mostly is not after the second.
MOSTLY_WITH_VERB = frozenset("make let help bid watch".split())
MOSTLY_WITH_NOUN = frozenset("see hear overhear feel notice observe have".split())
# Nouns too, but after either kind they are what someone is seen or heard to do.
ACTIONS = frozenset(
    """bleed blink blush bow breathe call cheer chuckle climb collapse cook cough crawl cry dance
    dive drink drive drop faint fall fight flinch fly frown gasp giggle glance go grin groan
    hum hurry jump kneel knock laugh leap leave limp look moan move mumble murmur mutter nod
    paint pass pause play practice practise pray return ride rise run rush scream shake shiver
    shout shriek shrug shudder sigh skate sleep slip smile sneeze snore sob stagger stand stare
    start stir stop stretch struggle stumble sway sweat swim talk tremble trip turn wait wake
    walk wave whisper whistle win wince wink yawn yell""".split()
)
# Verbs too, but far more often what she has.
OWNED = frozenset(
    "name voice career case cause mark point fortune film show video progress step".split()
)
CONCRETE = ("person", "body", "artifact", "food", "animal", "plant", "group", "location")
LINKING = frozenset("feel look sound fall go get grow turn stay stand keep stop start".split())


def is_possessive(pronoun: Word, text: Discourse, referents: Referents) -> bool | None:
    """None if the words allow both readings."""
    if pronoun.lower not in EITHER_CASE:
        return pronoun.lower in POSSESSIVES
    following = text.words[pronoun.index + 1 : pronoun.index + 3]
    if not following or following[0].form in ".,;:!?)”":
        return False
    if following[0].lower == "own" and text.words[pronoun.index - 1].lemma != "let":
        return True
    verb = text.words[max(pronoun.index - 1, 0)]
    if pronoun.dep != "poss":
        # The tagger and the parser disagree, and no verb is there to take an object.
        return None if pronoun.tag == "PRP$" and verb.pos not in ("VERB", "ADP") else False
    if pronoun.head.lower in ADVERBS and pronoun.head is following[0]:
        return False
    # As the object of her own verb she would be "herself".
    is_subject = _is_subject(pronoun, verb, referents)
    if _is_bare_verb(verb, *following):
        return None if is_subject else False
    return is_subject or not (_is_recipient(pronoun, verb) or _is_appointed(verb, *following))


def _is_subject(her: Word, verb: Word, referents: Referents) -> bool:
    subject, antecedent = subject_of(verb), referents.antecedents.get(her)
    if subject is None or antecedent is None:
        return False
    if subject.lower in ("she", "ze"):
        return referents.antecedents.get(subject, antecedent).noun == antecedent.noun
    return subject.lower == antecedent.head.lower


def _is_bare_verb(governor: Word, word: Word, after: Word | None = None) -> bool:
    if governor.lemma not in MOSTLY_WITH_VERB | MOSTLY_WITH_NOUN or not verb_senses(word.lower):
        return False
    if word.lower in OWNED:
        return False
    if word.lower in LINKING or (after and _opens_object(after)):
        return True
    if _has_predicate_or_head(word, after):
        return False
    senses = noun_senses(word.lower)
    if senses is None or word.lower in ACTIONS:
        return True
    # "Let her" is never followed by a thing alone, but it may be by "her hair down".
    nouns = ("person", "body") if governor.lemma == "let" else CONCRETE
    return governor.lemma in MOSTLY_WITH_VERB and senses.beginner not in nouns


def _opens_object(word: Word) -> bool:
    """As in "saw her park the car", but not in "saw her car the next day"."""
    if word.tag == "PRP":
        return word.dep != "nsubj"
    return word.tag in ("DT", "PRP$") and word.head.dep not in ("npadvmod", "nsubj")


def _has_predicate_or_head(noun: Word, after: Word | None) -> bool:
    """As in "made her work easier", "saw her smile fade" and "saw her dance teacher"."""
    if after is None or after.sentence != noun.sentence or after.dep == "npadvmod":
        return False
    if noun.dep == "nsubj" or after.tag in ("HYPH", "POS"):
        return True
    return after.pos in ("NOUN", "VERB") and after.dep != "advcl" and noun.dep != "ccomp"


def _is_recipient(her: Word, verb: Word) -> bool:
    """The parser reads "I gave her flowers" as it reads "Ann gave her talk"."""
    if verb.lemma not in GIVING or her.head.head is not verb or her.head.dep != "dobj":
        return False
    return not verb.child("dative", "prt") and all(child.lower != "to" for child in verb.children)


def _is_appointed(verb: Word, noun: Word, after: Word | None = None) -> bool:
    """As in "they made her captain of the team", but not in "they made her mother proud"."""
    senses = noun_senses(noun.lower)
    ends = after is None or after.pos == "PUNCT" or after.lower in ("of", "in", "for")
    return verb.lemma in APPOINTING and ends and senses is not None and senses.beginner == "person"
