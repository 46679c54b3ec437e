"""Nouns that say whether a person is male or female. An occupation alone never does."""

from marscope.core.pronouns import Gender
from marscope.language.lexicon import noun_senses
from marscope.language.shapes import has_article
from marscope.language.tree import Word

GENDERED = dict.fromkeys(
    """man boy father dad daddy papa son brother husband hubby uncle nephew grandfather grandpa
    grandad granddad grandson stepfather stepson godson patriarch king prince duke archduke lord
    earl baron baronet count viscount marquis marquess knight squire emperor tsar czar kaiser sultan
    shah sheikh emir pope monk friar abbot sir mr mister master monsieur herr señor signor gentleman
    gent guy fellow chap bloke lad dude boyfriend fiancé groom bridegroom widower god
    fireman""".split(),
    Gender.MASCULINE,
) | dict.fromkeys(
    """woman girl mother mom mum mommy mummy mama mamma daughter sister wife aunt auntie aunty niece
    grandmother grandma granny granddaughter stepmother matriarch matron queen princess duchess
    countess baroness marchioness empress tsarina dowager lady dame nun mrs miss ms madam ma'am
    madame mademoiselle frau fräulein señora señorita signora mistress maid maiden damsel lass gal
    girlfriend fiancée bride widow spinster goddess heroine governess patroness deaconess hostess
    ballerina diva comedienne masseuse executrix""".split(),
    Gender.FEMININE,
)
# Feminine first, since "-woman" ends in "-man".
ENDINGS = {
    **dict.fromkeys(
        "woman girl lady maid wife mother daughter sister aunt niece ess".split(), Gender.FEMININE
    ),
    **dict.fromkeys("man boy father brother uncle nephew".split(), Gender.MASCULINE),
}
ALL_ENDINGS = tuple(ENDINGS)
# These only seem to have such an ending, or are said of anyone.
UNGENDERED = tuple(
    """human german roman norman ottoman brahman turkoman shaman doberman walkman
    alabaman oklahoman freshman classman ombudsman layman tomboy midwife resister subsister burgess
    less ness""".split()
)


def gender_of_noun(word: Word) -> Gender | None:
    """A capital leaves only the list, since Goldman and Burgess may be anyone."""
    noun = word.lemma.rstrip(".")
    if noun in GENDERED or not noun.endswith(ALL_ENDINGS):
        return GENDERED.get(noun)
    if not (word.form.islower() or has_article(word)) or noun.endswith(UNGENDERED):
        return None
    ending = next(filter(noun.endswith, ENDINGS))
    senses = noun_senses(noun)
    # A new word in "-man" is a person, but one in "-ess" seldom is.
    is_person = senses.beginner == "person" if senses else ending != "ess" and word.form.islower()
    return ENDINGS[ending] if is_person else None
