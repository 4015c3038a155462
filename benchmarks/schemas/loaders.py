"""Prints the keys and defaults that a framework's own loader gives, as JSON.

    python loaders.py FOLDER KIND TARGET [SELECTOR=VALUE]

This runs the framework's code, so it runs in an environment of its own.
"""

import argparse
import contextlib
import dataclasses
import enum
import importlib
import inspect
import json
import runpy
import sys
import typing
from pathlib import Path

import hydra
import stubs
from omegaconf import DictConfig, OmegaConf

# The loader has the key, and no value for it until the user or the machine gives one.
NO_DEFAULT = "<none>"


class Captured(BaseException):
    pass


def leaves(config, prefix=""):
    for name in config:
        try:
            value = config[name]
            if isinstance(value, DictConfig) and len(value):
                yield from leaves(value, f"{prefix}{name}.")
                continue
            if OmegaConf.is_config(value):
                value = OmegaConf.to_container(value, resolve=True)
        except Exception:
            value = NO_DEFAULT
        yield f"{prefix}{name}", value
        if dataclasses.is_dataclass(config_class := OmegaConf.get_type(config)):
            yield from switched_off(config_class, name, value, prefix)


def from_hydra(folder, target, *overrides):
    path = Path(folder, target)
    name = path.stem
    if overrides and overrides[0].startswith("--config-name="):
        name, overrides = overrides[0].partition("=")[2], ()
    with contextlib.chdir(folder), hydra.initialize_config_dir(str(path.parent), version_base=None):
        return dict(leaves(hydra.compose(name, list(overrides))))


def imported(folder, target):
    stubs.install(folder)
    module, _, name = target.rpartition(".")
    return getattr(importlib.import_module(module), name)


def from_structured(folder, target):
    return dict(leaves(OmegaConf.structured(imported(folder, target))))


def from_overrides(folder, target):
    return dict(fields(imported(folder, target).from_cli_overrides([])))


def fields(config, prefix=""):
    for field in dataclasses.fields(config):
        value = getattr(config, field.name)
        if isinstance(value, stubs.StubType) or value == "???":
            yield prefix + field.name, NO_DEFAULT
        elif dataclasses.is_dataclass(value):
            yield from fields(value, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, value
            yield from switched_off(type(config), field.name, value, prefix)


def switched_off(config_class, name, value, prefix):
    """The keys of an optional section, which a user can set though it starts as None."""
    for section in typing.get_args(typing.get_type_hints(config_class)[name]):
        if value is None and dataclasses.is_dataclass(section):
            yield from leaves(OmegaConf.structured(section), f"{prefix}{name}.")


def from_parser(folder, target):
    """Starts the module, and stops it when its parser is about to read the command line."""

    def capture(parser, *_, **__):
        # A small parser may first look for one flag.
        if len(parser._actions) < 4:
            return parse(parser, [])
        raise Captured(parser)

    stubs.install(folder)
    parse = argparse.ArgumentParser.parse_known_args
    argparse.ArgumentParser.parse_known_args = capture
    sys.argv = [target]
    try:
        runpy.run_module(target, run_name="__main__")
    except Captured as captured:
        (parser,) = captured.args
    inherited = {
        field.name
        for config_class in getattr(parser, "dataclass_types", ())
        for field in dataclasses.fields(config_class)
        if not is_declared_by(target.partition(".")[0], config_class, field.name)
    }
    flags = {}
    for action in parser._actions:
        name = next((name for name in action.option_strings if name[:2] == "--"), action.dest)
        is_negation = name == f"--no_{action.dest}" and hasattr(parser, "dataclass_types")
        if action.dest not in inherited and name != "--help" and not is_negation:
            flags[name] = NO_DEFAULT if action.required else action.default
    return flags


def is_declared_by(package, config_class, name):
    owners = (base for base in config_class.__mro__ if name in inspect.get_annotations(base))
    return any(owner.__module__.partition(".")[0] in (package, "__main__") for owner in owners)


def plain(value):
    return value.value if isinstance(value, enum.Enum) else str(value)


if __name__ == "__main__":
    folder, kind, *arguments = sys.argv[1:]
    with contextlib.redirect_stdout(sys.stderr):
        keys = globals()[f"from_{kind}"](folder, *arguments)
    json.dump(keys, sys.stdout, default=plain)
