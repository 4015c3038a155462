"""The keys that a config class gives: as dotted paths, or as one flag for each field."""

from collections.abc import Mapping
from dataclasses import replace

from uptake.domain.dependencies import TRAINING_ARGUMENTS
from uptake.domain.schema import OpenPart, SchemaKey
from uptake.schema.key_sets import KeySet
from uptake.schema.python.fields import ClassField, FieldReader
from uptake.schema.python.values import ClassInstance, Opaque, SourceClass, as_json
from uptake.schema.unions import any_of, tagged_union

MAX_NESTING = 8
# Classes that hold each other several times over could give any number of keys.
MAX_SECTIONS = 20_000


def field_key(name: str, field: ClassField, *, is_enforced: bool = False) -> SchemaKey:
    """A name with dashes gives the flag that HfArgumentParser makes."""
    made, place = field.declaration.keys, (name, field.path, field.line, is_enforced)
    if place not in made:
        key = _field_key(name, field, is_enforced)
        made[place] = _flag(key, field) if name.startswith("--") else key
    return made[place]


def _field_key(name: str, field: ClassField, is_enforced: bool) -> SchemaKey:
    declaration = field.declaration
    default, field_type = as_json(declaration.default), declaration.type
    is_known = not isinstance(default, Opaque)
    prefix = name.removesuffix(field.name)
    return SchemaKey(
        name,
        field.path,
        field.line,
        type=field_type.text,
        type_is_enforced=is_enforced and "Any" not in field_type.names,
        default=None if isinstance(default, Opaque) else default,
        default_is_known=is_known,
        default_expression=declaration.default_expression,
        choices=declaration.listed_choices or field_type.choices,
        choices_are_closed=bool(field_type.choices) and not field_type.takes_others,
        required=not (declaration.has_default or field_type.may_be_left_out),
        read=True,
        aliases=tuple(prefix + alias for alias in declaration.aliases if alias != field.name),
        help_digest=declaration.help_digest,
    )


class ClassKeys:
    def __init__(self, reader: FieldReader) -> None:
        self.reader = reader
        self._flags: dict[SourceClass, KeySet] = {}
        self._nested: dict[tuple[str, SourceClass, bool], KeySet] = {}
        self._sections_left = MAX_SECTIONS

    def keywords(self, config_class: SourceClass) -> KeySet:
        """As it is called from Python."""
        nested = self.nested(config_class, is_enforced=False)
        return replace(nested, keys=self._with_dependencies(config_class, dict(nested.keys)).keys)

    def flags(self, config_class: SourceClass) -> KeySet:
        """As HfArgumentParser makes them."""
        if config_class not in self._flags:
            fields = self.reader.fields(config_class)
            keys = {
                f"--{name}": field_key(f"--{name}", field, is_enforced=True)
                for name, field in fields.items()
            }
            self._flags[config_class] = self._with_dependencies(config_class, keys)
        return self._flags[config_class]

    def nested(self, config_class: SourceClass, *, is_enforced: bool) -> KeySet:
        return self._usual_section("", (config_class,), is_enforced)

    def _usual_section(
        self, prefix: str, classes: tuple[SourceClass, ...], is_enforced: bool
    ) -> KeySet:
        place = (prefix, classes[-1], is_enforced)
        if place not in self._nested:
            self._nested[place] = self._section(prefix, classes, {}, is_enforced)
        return self._nested[place]

    def _with_dependencies(self, config_class: SourceClass, keys: dict[str, SchemaKey]) -> KeySet:
        dependencies = self.reader.dependencies(config_class)
        # A class that extends another trainer's config may restate any field of it.
        extends_trainer = any(not name.endswith("TrainingArguments") for name in dependencies)
        for name in keys if dependencies else ():
            if extends_trainer or name.removeprefix("--") in TRAINING_ARGUMENTS:
                keys[name] = replace(keys[name], redeclared=True)
        return KeySet(keys, [OpenPart("", name) for name in dependencies])

    def _section(
        self,
        prefix: str,
        classes: tuple[SourceClass, ...],
        given: Mapping[str, object],
        is_enforced: bool,
    ) -> KeySet:
        """`classes` lead from the root to this one; `given` are the arguments of its default."""
        config_class, reader = classes[-1], self.reader
        self._sections_left -= 1
        if config_class in classes[:-1] or len(classes) > MAX_NESTING or self._sections_left < 0:
            return KeySet(open_parts=[OpenPart(prefix[:-1])])
        section = KeySet()
        section.open_parts += [
            OpenPart(prefix[:-1], name) for name in reader.dependencies(config_class)
        ]
        section.open_parts += [
            OpenPart(prefix + name) for name in sorted(reader.names_taken_early(config_class))
        ]
        if (
            prefix
            and reader.is_kind(config_class, "pydantic")
            and reader.unknown_keys(config_class) != reader.unknown_keys(classes[0])
        ):
            section.open_parts.append(OpenPart(prefix[:-1]))
        # Nothing checks a TypedDict, so what it asks for is not mandatory.
        is_unchecked = reader.is_kind(config_class, "TypedDict")
        for field in reader.fields(config_class).values():
            name, declaration = prefix + field.name, field.declaration
            if field.name in given:
                declaration = replace(
                    declaration, default=given[field.name], has_default=True, default_expression=""
                )
                field = field._replace(declaration=declaration)
            key = field_key(name, field, is_enforced=is_enforced and not is_unchecked)
            if declaration.type.open_to is not None:
                section.open_parts.append(OpenPart(name, declaration.type.open_to))
            if not declaration.type.sections:
                section.keys[name] = replace(key, required=False) if is_unchecked else key
                continue
            if len(declaration.type.names) > len(declaration.type.sections):
                # It can be switched off, or given as a plain value.
                section.keys[name] = replace(key, required=False, type_is_enforced=False)
            section.open_parts += [OpenPart(alias) for alias in key.aliases]
            section.add(self._members(f"{name}.", classes, field, is_enforced))
        return section

    def _members(
        self, prefix: str, classes: tuple[SourceClass, ...], field: ClassField, is_enforced: bool
    ) -> KeySet:
        """The keys of a field that holds a config class, or one of several."""
        declaration = field.declaration
        default = (
            declaration.default
            if isinstance(declaration.default, ClassInstance)
            else ClassInstance(None)
        )
        members = list(declaration.type.sections)
        if default.of and members[0] in self.reader.tracer.ancestry(default.of):
            members[0] = default.of
        if self.reader.is_kind(members[0], "TypedDict"):
            # A dict of a narrower type fits too, as each back end's does.
            members += [heir for member in members for heir in self.reader.heirs(member)]
        members = sorted(dict.fromkeys(members), key=lambda member: member is not default.of)
        sections = [
            self._section(prefix, (*classes, member), default.attributes, is_enforced)
            if member is default.of and default.attributes
            else self._usual_section(prefix, (*classes, member), is_enforced)
            for member in members
        ]
        if len(sections) == 1 and (default.of or not declaration.has_default):
            return sections[0]
        selector = prefix + declaration.discriminator
        return tagged_union(sections, selector, first_is_default=default.of in members) or any_of(
            sections
        )


def _flag(key: SchemaKey, field: ClassField) -> SchemaKey:
    name, declaration = field.name, field.declaration
    is_bool = key.type in ("bool", "bool | None")
    dashed = name.replace("_", "-")
    negations = (f"--no_{name}", f"--no-{dashed}") if is_bool and key.default is True else ()
    # A plain bool with no default is off.
    is_off = key.type == "bool" and key.required
    return replace(
        key,
        aliases=((f"--{dashed}",) if dashed != name else ()) + declaration.aliases,
        negations=negations,
        choices_are_closed=key.choices_are_closed or bool(declaration.listed_choices),
        default=False if is_off else key.default,
        default_is_known=key.default_is_known or is_off,
        required=key.required and not is_bool,
    )
