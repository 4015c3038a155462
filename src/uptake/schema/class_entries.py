"""Config classes that a user builds in their own Python."""

import re

from uptake.domain.schema import EntryKind, EntryPoint, Loader
from uptake.domain.vocabulary import Tier
from uptake.options.paths import tier_of
from uptake.schema.class_keys import ClassKeys
from uptake.schema.python.values import Module, SourceClass

# A class that holds this many others, and is held by none, describes a whole run.
MIN_SECTIONS = 4
_CLASS = re.compile(r"class (\w*)(Config|Arguments|Args|Trainer)[(:]")


def class_entries(classes: ClassKeys, *, with_roots: bool, with_any: bool) -> list[EntryPoint]:
    """Each `XConfig` that has an `XTrainer`.

    `with_roots` adds those that describe a whole run, for a package installed without its
    scripts; `with_any` falls back on every config class.
    """
    reader = classes.reader
    files = reader.tracer.files
    paths = [path for path in files.sources if tier_of(path) is not Tier.RECIPE]
    paths.sort(key=lambda path: tier_of(path) is not Tier.CORE)
    declared = [(path, *pair) for path in paths for pair in files.scanned(path, _CLASS.findall)]
    trainers = {
        f"{stem}Config": f"{stem}Trainer" for _, stem, role in declared if role == "Trainer"
    }
    candidates = (
        reader.tracer.attribute(Module(path), stem + role)
        for path, stem, role in declared
        if stem + role in trainers or (with_roots and role != "Trainer")
    )
    sections = {
        candidate: [
            held
            for field in reader.fields(candidate).values()
            for held in field.declaration.type.sections
        ]
        for candidate in candidates
        if isinstance(candidate, SourceClass) and reader.fields(candidate)
    }
    held = {section for inner in sections.values() for section in inner}
    outermost = [candidate for candidate in sections if candidate not in held]
    chosen = [
        candidate
        for candidate, inner in sections.items()
        if candidate.name in trainers or (len(inner) >= MIN_SECTIONS and candidate not in held)
    ]
    entries: dict[str, EntryPoint] = {}
    for config_class in chosen or (outermost if with_any else ()):
        path, name = config_class.scope.path, config_class.name
        dotted = f"{files.module_name(path)}.{name}"
        trainer = [trainers[name]] if name in trainers else []
        name, *aliases = [dotted] if name in entries else [name, *trainer, dotted]
        found = classes.keywords(config_class)
        entries[name] = EntryPoint(
            name,
            EntryKind.CLASS,
            path,
            config_class.line,
            Loader.PYTHON,
            reader.unknown_keys(config_class),
            found.keys,
            tuple(found.open_parts),
            tuple(found.variants),
            tuple(aliases),
        )
    return list(entries.values())
