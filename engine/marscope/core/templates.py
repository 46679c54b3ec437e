"""HTML pages from the templates in the data folder. Users' text stays text in them."""

from functools import cache
from typing import TYPE_CHECKING

from marscope.core.folders import DATA
from marscope.core.printable import harmless

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    # The app starts without Jinja, which few commands need.
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    return Environment(
        loader=FileSystemLoader(DATA),
        finalize=_shown,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )


def _shown(value: object) -> object:
    """Escaping leaves control characters as they are. What has `__html__` is a macro's output."""
    if isinstance(value, str) and not hasattr(value, "__html__"):
        return harmless(value)
    return value
