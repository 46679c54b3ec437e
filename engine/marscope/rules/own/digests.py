"""Know a user's rules by the source of their file. Comments and layout do not count."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from marscope.scoring.fingerprint import digest, unique
from marscope.scoring.rules import OwnRule

# With only these, a file can read nothing but the text that its rules are shown.
SEALED_MODULES = frozenset(
    "__future__ bisect collections collections.abc dataclasses enum functools itertools math "
    "operator re statistics string typing".split()
)
SEALED_NAMES = frozenset(
    "Discourse Finding Phrase Word candidate_filter indicator no_antecedent".split()
)
WAYS_OUT = frozenset("__import__ eval exec input open".split())


def with_digests(rules: Sequence[OwnRule], tree: ast.Module) -> Iterator[OwnRule]:
    """Each has the digest of the file without the functions of the other rules. Its own decorator
    is left out too, so that trying another score does not run it again."""
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    is_sealed = not names & WAYS_OUT and not any(map(_imports_more, ast.walk(tree)))
    lines = {own.line for own in rules}
    functions, shared = {}, []
    for node in tree.body:
        match node:
            case ast.FunctionDef(decorator_list=[top]) if (
                top.lineno in lines and node.name not in names
            ):
                functions[top.lineno] = digest(*map(ast.dump, (node.args, *node.body)))
            case _:
                shared.append(ast.dump(node))
    for own in rules:
        function = functions.get(own.line, "")
        source = digest(function, *shared) if is_sealed else unique()
        yield replace(own, rule=replace(own.rule, digest=source), function=function)


def _imports_more(node: ast.AST) -> bool:
    match node:
        case ast.Import():
            return any(alias.name not in SEALED_MODULES for alias in node.names)
        case ast.ImportFrom(module="marscope"):
            return any(alias.name not in SEALED_NAMES for alias in node.names)
        case ast.ImportFrom():
            return node.module not in SEALED_MODULES
    return False
