"""The attributes of a mention, in the fields of its opening bracket.

An attribute has a field of its own if `# global.Entity` names one. Otherwise it is an item of a
list, as in `status:new,number:plural`.
"""

from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from marscope.formats.remarks import escaped

# The fields of an opening bracket, by the names that `# global.Entity` gives them.
Fields = dict[str, str]

# GUM's fields that describe the entity. A mention that moves takes them from its new entity.
ENTITY_FIELDS = ("etype", "identity", "salience")
# CorefUD's list must be the fourth field, so a header that lacks it gets one of another name.
ADDED_LIST = "attributes"
LISTS = ("other", ADDED_LIST)
NO_ATTRIBUTES = frozenset({"eid", "GRP", "head", "minspan", *ENTITY_FIELDS, *LISTS})
SEPARATORS = "-(),"


def attributes_in(fields: Fields) -> dict[str, str]:
    found = {name: value for name, value in fields.items() if name not in NO_ATTRIBUTES}
    for list_name in LISTS:
        items = (item.partition(":") for item in fields.get(list_name, "").split(","))
        found |= {unquote(name): value for name, _, value in items}
    return {name: unquote(value) for name, value in found.items() if value}


def has_own_field(name: str, field_names: Sequence[str]) -> bool:
    return name in field_names and name not in NO_ATTRIBUTES


def with_attributes(
    fields: Fields, wanted: Mapping[str, str], field_names: Sequence[str]
) -> Fields:
    """What is already right stays as it was written."""
    written = attributes_in(fields)
    fields = dict(fields)
    for name in sorted({*written, *wanted}):
        if written.get(name) == wanted.get(name):
            continue
        value = escaped(wanted.get(name, ""), also=SEPARATORS)
        if has_own_field(name, field_names):
            fields[name] = value
        else:
            list_name = next(each for each in LISTS if each in field_names)
            fields[list_name] = _with_item(fields.get(list_name, ""), name, value)
    return fields


def _with_item(listed: str, name: str, value: str) -> str:
    items = [item for item in listed.split(",") if unquote(item.partition(":")[0]) != name]
    if value:
        items.append(f"{escaped(name, also=f'{SEPARATORS}:')}:{value}")
    return ",".join(filter(None, items))
