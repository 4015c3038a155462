"""The keys of a section that is one of several config classes."""

from dataclasses import replace

from uptake.domain.schema import SchemaKey
from uptake.schema.key_sets import KeySet


def tagged_union(members: list[KeySet], selector: str, *, first_is_default: bool) -> KeySet | None:
    """Each member is a variant. None unless the key `selector` tells them all apart."""
    tags = [member.keys[selector].choices if selector in member.keys else () for member in members]
    if len(members) < 2 or not all(tags):
        return None
    choices = tuple(tag for member_tags in tags for tag in member_tags)
    members = [
        replace(
            member, keys=member.keys | {selector: replace(member.keys[selector], choices=choices)}
        )
        for member in members
    ]
    base = members[0] if first_is_default else any_of(members)
    variants = [
        base.variant(selector, str(tag), member)
        for member, member_tags in zip(members, tags, strict=True)
        for tag in member_tags
    ]
    return replace(
        base, variants=variants + [inner for member in members for inner in member.variants]
    )


def any_of(members: list[KeySet]) -> KeySet:
    """Every member's keys, none mandatory, each taking what any member's does."""
    union = KeySet()
    for member in members:
        keys = {name: _either(union.keys.get(name, key), key) for name, key in member.keys.items()}
        union.add(replace(member, keys=keys))
    return union


def _either(first: SchemaKey, second: SchemaKey) -> SchemaKey:
    if first is second and not first.required:
        return first
    types = dict.fromkeys(f"{first.type} | {second.type}".split(" | "))
    is_simple = "[" not in first.type + second.type
    return replace(
        first,
        type=" | ".join(types) if is_simple else first.type,
        type_is_enforced=first.type_is_enforced
        and second.type_is_enforced
        and (is_simple or first.type == second.type),
        choices=first.choices
        + tuple(choice for choice in second.choices if choice not in first.choices),
        choices_are_closed=first.choices_are_closed and second.choices_are_closed,
        required=False,
    )
