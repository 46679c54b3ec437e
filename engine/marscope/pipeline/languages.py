"""Which documents get no answers because of their language, and what to do about it."""

from collections.abc import Iterable, Sequence

from marscope.core.document import Document, Prose, Scope
from marscope.core.errors import how_to_add_extra
from marscope.models.encoding import has_extra
from marscope.rules.neural.trained import adapters_of
from marscope.rules.preset_files import in_scope
from marscope.scoring.preset import Method, Preset


def gets_answers(prose: Prose, method: Method) -> bool:
    return _cause(prose, method) is None


def in_scope_for(documents: Sequence[Document], preset: Preset) -> Preset:
    """Only in English are pronouns resolved by themselves."""
    has_english = not documents or any(document.prose.is_english for document in documents)
    return preset if has_english or not adapters_of(preset.method) else in_scope(preset, Scope.ALL)


def language_warnings(documents: Iterable[Document], method: Method | None) -> list[str]:
    """One line for each cause. Without a `method`, the work is of a kind that needs English."""
    by_cause: dict[str, list[Document]] = {}
    for document in documents:
        if cause := _cause(document.prose, method):
            by_cause.setdefault(cause, []).append(document)
    return [f"{_named(named)}: {_language(named)} {cause}" for cause, named in by_cause.items()]


def _cause(prose: Prose, method: Method | None) -> str | None:
    if prose.is_english:
        return None
    otherwise = "If the text is English, give --language en."
    if method is None:
        return f"and this needs English. {otherwise}"
    if prose.lacks_spaces:
        return (
            "and it has no spaces between words, so it gets no answers; give a file that "
            "separates the words, such as CoNLL-U."
        )
    if not adapters_of(method):
        mend = "give --preset neural" if has_extra() else how_to_add_extra("neural")
        return f"so only the preset neural has answers for it; {mend}. {otherwise}"
    return None if method.scope is Scope.ALL else "so it gets answers only with --mentions all."


def _language(documents: list[Document]) -> str:
    (language, *others) = {document.prose.language for document in documents}
    is_known = language and not others
    return f"the language is “{language}”," if is_known else "the text does not seem to be English,"


def _named(documents: list[Document]) -> str:
    first = str(documents[0].path or documents[0].id)
    return first if len(documents) == 1 else f"{first} and {len(documents) - 1} more"
