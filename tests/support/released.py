"""Describe the product as plain data, in the form in which the releases were recorded."""

import hashlib
import json
import os
import pkgutil
import re
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote

from textual.binding import Binding
from textual.dom import DOMNode

import marscope
import marscope_tui

RELEASED = Path(__file__).parent.parent / "released"
FILES = RELEASED / "files"


def recorded(name):
    return json.loads((RELEASED / "recorded" / f"{name}.json").read_text(encoding="utf-8"))


def differences(then, now, place=""):
    """What was there then, and is gone or changed now. New keys in a table are no difference."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:
            if key in now:
                yield from differences(then[key], now[key], f"{place}/{key}")
            else:
                yield f"{place}/{key} is gone"
    elif isinstance(then, list) and isinstance(now, list | tuple) and len(then) == len(now):
        for number, (old, new) in enumerate(zip(then, now, strict=True)):
            yield from differences(old, new, f"{place}/{number}")
    elif then != now:
        yield f"{place} was {then!r}, and is {now!r}"


def assert_kept(then, now):
    assert not (found := list(differences(then, now))), "\n".join(found)


def printed(run, *words):
    """The objects that a command prints as JSON, whether as one, as a list or one to a line."""
    status, output, errors = run(*words)
    assert status == 0, errors
    values = map(json.loads, output.splitlines())
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


# Stored files


def assert_history(then, rows):
    """Each edit has its time, annotator and document, and names its words in any wording."""
    assert len(rows) == len(then)
    named = [
        row | {"words": [words for words in old["words"] if words in row["edit"]]}
        for old, row in zip(then, rows, strict=True)
    ]
    assert_kept(then, named)


def gold_in(run, path, scratch, *options):
    """All that gold says of a document. A mention has the number of its first word in front."""
    (document,) = marscope.read(path)
    states = {}
    for state in ("linked", "split", "none", "unknown"):
        # An empty slice is refused, and prints nothing.
        _, output, _ = run("resolve", path, f"--where=gold:{state}", "--format=jsonl", *options)
        for answer in map(json.loads, output.splitlines()):
            number = _words_before(answer["pronoun_span"][0], document.text)
            states[number, answer["pronoun_text"]] = state
    pronouns = [f"{_named(pronoun)}: {state}" for pronoun, state in sorted(states.items())]
    if path.with_suffix(".ann").exists():  # From brat to brat would only copy the file.
        path = _exported(run, path, "conllu", scratch / "between", options)
    brat = _exported(run, path, "brat", scratch / "brat", options)
    return {"pronouns": pronouns} | _in_brat(brat)


def _exported(run, path, format_, folder, options):
    status, _, errors = run("export", path, "--to", format_, "--out", folder, *options)
    assert status == 0, errors
    return folder / f"{path.stem}.{'ann' if format_ == 'brat' else format_}"


def _words_before(offset, text):
    """Unlike an offset, this does not depend on how a format spaces its words."""
    return len(re.findall(r"\w+", text[:offset]))


def _in_brat(path):
    annotation, text = path.read_text("utf-8"), path.with_suffix(".txt").read_text("utf-8")
    spans, labels, chains, splits, remarks = {}, {}, [], [], []
    for line in annotation.splitlines():
        id_, fields, *quote = line.split("\t")
        label, *values = fields.split()
        if id_.startswith("T"):
            spans[id_], labels[id_] = (_words_before(int(values[0]), text), *quote), label
        elif id_ == "*":
            chains.append(values)
        elif label == "SplitAnte":
            splits.append([value.partition(":")[2] for value in values])
        elif label in ("PronounClass", "PronounNote", "PronounUnsure", "EntityName"):
            remarks.append((values[0], f"{label} {unquote(' '.join(values[1:]))}"))
    chained = {id_ for chain in chains for id_ in chain}
    chains += [[id_] for id_ in spans if id_ not in chained and labels[id_] != "RemarkedWord"]
    entities = sorted(sorted(spans[id_] for id_ in chain) for chain in chains)
    # What is said of an entity may stand on any of its mentions.
    first = {mention: entity[0] for entity in entities for mention in entity}
    remarks = {
        (first[spans[id_]] if remark.startswith("Entity") else spans[id_], remark)
        for id_, remark in remarks
    }
    remarks |= {
        (first[spans[id_]], f"type {label}")
        for id_, label in labels.items()
        if label not in ("Mention", "RemarkedWord")
    }
    remarks |= {(spans[whole], f"includes {_named(first[spans[part]])}") for whole, part in splits}
    return {
        "complete": bool(re.search(r"\tDocumentGold \w+ Complete", annotation)),
        "entities": [" = ".join(map(_named, entity)) for entity in entities],
        "remarks": [f"{_named(mention)}: {remark}" for mention, remark in sorted(remarks)],
    }


def _named(mention):
    number, words = mention
    return f"{number} {words}"


def put_spare(spare, review):
    """Store a spare copy under the name that d0a96cc gave it, which comes from a path."""
    name = hashlib.sha256(bytes(review.resolve())).hexdigest()[:16]
    _put_in_data_folder(spare, f"spares/{name}.jsonl")


def put_bookmark(bookmark, opened, annotator):
    """Store a bookmark under the name that both releases gave it, which comes from a path."""
    name = hashlib.sha256(repr([bytes(opened.resolve()), annotator]).encode()).hexdigest()[:32]
    _put_in_data_folder(bookmark, f"bookmarks/{name}.json")


def _put_in_data_folder(file, name):
    target = Path(os.environ["MARSCOPE_DATA"], name)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(file.read_bytes())


# The documented surface


def commands_under(command, name="marscope"):
    """What this command and those under it need, and which options they take."""
    context = command.context_class(command)
    needed = [parameter for parameter in command.params if parameter.required]
    options = [p for p in command.params if p.param_type_name == "option"]
    found = {
        name: {
            "needs": sorted(p.opts[0] if p in options else "an argument" for p in needed),
            "options": {flag: _option(p, context) for p in options for flag in p.opts},
        }
    }
    for word, under in getattr(command, "commands", {}).items():
        found |= commands_under(under, f"{name} {word}")
    return found


def _option(option, context):
    described = {
        "takes_value": not option.is_flag,
        "default": json.loads(json.dumps(option.default, default=str)),
    }
    usage, _ = option.get_help_record(context)
    if choices := re.search(r"[a-z-]+(\|[a-z-]+)+", usage):
        described["choices"] = dict.fromkeys(choices[0].split("|"), True)
    return described


def fields_in(value, place=""):
    """The names in some JSON, as in `review.before`. A list has the names of all its items."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield place + name
            yield from fields_in(inner, f"{place}{name}.")
    elif isinstance(value, list):
        for item in value:
            yield from fields_in(item, place)


def keys_by_action():
    """The usual keys of every action that a settings file can name."""
    for module in pkgutil.walk_packages(marscope_tui.__path__, "marscope_tui."):
        import_module(module.name)
    classes, keys = [DOMNode], {}
    for known in classes:
        classes += known.__subclasses__()
        for binding in vars(known).get("BINDINGS", ()):
            if isinstance(binding, Binding) and binding.id:
                keys.setdefault(binding.id, {}).update(dict.fromkeys(binding.key.split(","), True))
    return keys
