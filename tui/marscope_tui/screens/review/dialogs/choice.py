"""Short questions, answered by a row's number."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from marscope.core.document import Category
from marscope_tui.widgets.dialog import Dialog
from marscope_tui.widgets.glossary import CATEGORIES
from marscope_tui.widgets.lines import Line

MOST_ANSWERS = 3


class ChoiceDialog(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(str(key), f"choose({key - 1})", f"Answer {key}", id=f"answer-{key}")
        for key in range(1, MOST_ANSWERS + 1)
    ]

    def __init__(self, question: str, answers: Mapping[str, Callable[[], None]]) -> None:
        super().__init__(question, list(answers), lambda answer: answers[answer]())

    def lines(self, width: int) -> Sequence[Line]:
        return [[(f"{key} ", "accent"), (text, "")] for key, text in enumerate(self.values, 1)]


class CategoryDialog(Dialog[Category]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(str(key), f"choose({key - 1})", category, id=f"class-{key}")
        for key, category in enumerate(Category, 1)
    ]

    def __init__(self, chosen: Callable[[Category], None]) -> None:
        super().__init__("It has no antecedent, because it is", list(Category), chosen)

    def lines(self, width: int) -> Sequence[Line]:
        lines: list[Line] = []
        for key, category in enumerate(Category, 1):
            meaning, example = CATEGORIES[category]
            name = f"{category:18}", "strong"
            lines.append([(f"{key} ", "accent"), name, (f"{meaning:23}", ""), (example, "muted")])
        return lines
