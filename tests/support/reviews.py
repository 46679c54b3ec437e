"""Review a file without the app."""

from marscope.annotate import edits, recording
from marscope.annotate.session import Session
from marscope.core.document import Mention, Span
from marscope.core.edits import WHOLE_DOCUMENT, Action, Edit
from marscope.corpus.loading import analyse_entries, open_log, read_documents, read_log
from marscope.corpus.team import Team
from marscope.export.files import Export, Target
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope.rules.presets import BARE


def begin(path, **options):
    inputs = Inputs([path], **options)
    documents = read_documents(inputs)
    preset = load_preset(scope=inputs.mentions)
    entries = list(analyse_entries(inputs, documents, preset.method))
    return Session(entries, preset, open_log(inputs, documents))


def final_gold(path, **options):
    """The entry of one document, as a command finds it."""
    inputs = Inputs([path], **options).in_project()
    documents = read_documents(inputs)
    (entry,) = analyse_entries(inputs, documents, BARE)
    return Team(inputs, documents).final(entry)


def exported(path, to, **options):
    job = Export(Inputs([path], **options), Target(to), path.parent / f"to-{to}")
    job.run()
    return next(file for file in job.files if file.suffix not in (".json", ".ann"))


def mark(session, pronoun, *words):
    entry = session.entry
    spans = [Span(at := entry.document.text.index(w), at + len(w)) for w in words]
    recording.record(
        session,
        edits.joining(
            entry.key,
            entry.key.pronouns[pronoun],
            *(edits.marked(entry, pronoun, s) for s in spans),
        ),
    )


def do(session, action, *phrases, **fields):
    """Record an edit of the first occurrence of each phrase."""
    text, key = session.entry.document.text, session.entry.key
    spans = [Span(start := text.index(words), start + len(words)) for words in phrases]
    first, *others = [key.placed(Mention((span,))) for span in spans] or [WHOLE_DOCUMENT]
    recording.record(session, Edit(Action(action), first, tuple(others), **fields))


def antecedents(session):
    key, quote = session.entry.key, session.entry.document.prose.quote
    return [" + ".join(quote(*m.spans) for m in key.antecedents(n)) for n in range(len(key.truths))]


def note(log, document, pronoun, text):
    """Save a note on the first occurrence of a word. It needs no parse, and so is quick."""
    start = document.text.index(pronoun)
    spans = (Span(start, start + len(pronoun)),)
    return log.add(document, Edit(Action.REMARK, Mention(spans, spans), note=text))


def opened(*paths, **options):
    """The log of a review in the app, and its documents."""
    inputs = Inputs(paths, **options)
    documents = read_documents(inputs)
    return open_log(inputs, documents), documents


def notes_in(*paths, **options):
    """The notes in force, as a command finds them, by the file's name, and the warnings."""
    inputs = Inputs(paths, **options)
    documents = read_documents(inputs)
    log = read_log(inputs, documents)
    notes = {d.path.name: [edit.note for edit in log.edits(d)] for d in documents if log.edits(d)}
    return notes, " ".join(log.warnings())
