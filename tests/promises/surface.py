"""What a program outside Uptake can rely on, as subjects with a list of traits each.

`python -m tests.promises.surface > FILE` writes it for the `uptake` on the path, with the Python
names of the last release. A trait that starts with "requires" must not be added; no other may go.
"""

import copy
import dataclasses
import enum
import inspect
import json
import pkgutil
import sys
from pathlib import Path

import typer
from fastapi.openapi.utils import get_openapi
from pydantic import BaseModel
from sqlalchemy import create_engine

from uptake.cli import build_app
from uptake.web.app import create_app
from uptake.web.registry import ROUTERS

RELEASED = json.loads((Path(__file__).parent / "released" / "surface.json").read_text())


def surface():
    exports = pkgutil.resolve_name("uptake.queries.exports:EXPORTS")
    api = create_app(create_engine("sqlite://")).openapi()
    names = [subject.split()[1] for subject in RELEASED if subject.startswith("python ")]
    return {
        **dict(_commands(typer.main.get_command(build_app()), "command uptake")),
        **dict(_routes(_pages(), "page")),
        **dict(_routes(api, "route")),
        **{f"schema {name}": _shape(shape) for name, shape in api["components"]["schemas"].items()},
        **{f"export {name}": list(model.model_fields) for name, (model, _) in exports.items()},
        **dict(_python_names(names)),
    }


def broken_promises(released, current):
    broken = [f"{subject} is gone" for subject in released if subject not in current]
    for subject in released.keys() & current.keys():
        before, now = set(released[subject]), set(current[subject])
        # A new method may require what it likes.
        new_methods = tuple(f"requires {name}(" for name in now - before if name != "__init__")
        now = {trait for trait in now if not trait.startswith(new_methods)}
        broken += [f"{subject} lost {trait}" for trait in before - now if not _is_demand(trait)]
        broken += [f"{subject} now {trait}" for trait in now - before if _is_demand(trait)]
    return sorted(broken)


def _is_demand(trait):
    return trait.startswith("requires ")


def _commands(command, subject):
    traits = []
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    for param in command.params:
        if param in arguments:
            names = [f"argument {arguments.index(param) + 1}"]
        else:
            value = "" if param.is_flag else " VALUE"
            names = [flag + value for flag in (*param.opts, *param.secondary_opts)]
        traits += names
        traits += [f"requires {names[0]}"] * param.required
    yield subject, traits
    for name, child in getattr(command, "commands", {}).items():
        yield from _commands(child, f"{subject} {name}")


def _pages():
    """The routes that OpenAPI leaves out, described as it would describe them."""
    routes = [route for router in ROUTERS for route in router.routes]
    hidden = [copy.copy(route) for route in routes if not route.include_in_schema]
    for route in hidden:
        route.include_in_schema = True
    return get_openapi(title="Pages", version="1", routes=hidden)


def _routes(document, kind):
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            traits = [f"operation {operation['operationId']}"] if kind == "route" else []
            for param in operation.get("parameters", ()):
                traits += _shape(param["schema"], param["name"])
                traits += [f"requires {param['name']}"] * param["required"]
            answers = operation["responses"].get("200", {}).get("content", {})
            for media_type, answer in answers.items() if kind == "route" else ():
                traits += _shape(answer.get("schema", {}), media_type)
            yield f"{kind} {method.upper()} {path}", traits


def _shape(schema, name=""):
    """A trait for each field, and for each type or value that it may have."""
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return [trait for option in options for trait in _shape(option, name)]
    if fields := schema.get("properties"):
        return [trait for field in fields for trait in _shape(fields[field], field)]
    if "items" in schema:
        return _shape(schema["items"], f"{name}[]")
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return [f"{name}={value}" for value in values]
    return [f"{name}: {schema.get('type') or schema.get('$ref', 'any').rpartition('/')[2]}"]


def _python_names(names):
    for name in names:
        try:
            value = pkgutil.resolve_name(name)
        except (ImportError, AttributeError):
            continue
        if inspect.isclass(value):
            yield f"python {name}", _members(value)
        elif inspect.isfunction(inspect.unwrap(value)):
            yield f"python {name}", _arguments(value)
        else:
            is_collection = isinstance(value, dict | tuple | list | set | frozenset)
            yield f"python {name}", sorted(f"has {key}" for key in value) if is_collection else []


def _members(cls):
    if issubclass(cls, enum.Enum):
        return [f"{member.name}={member.value}" for member in cls]
    traits = []
    if issubclass(cls, BaseModel):
        traits += cls.model_fields
    elif issubclass(cls, Exception):
        traits += [f"is a {base.__name__}" for base in cls.__mro__[1:-3]]
    elif dataclasses.is_dataclass(cls):
        traits += [field.name for field in dataclasses.fields(cls)]
    for owner in (base for base in cls.__mro__ if base.__module__.startswith("uptake.")):
        for name, member in vars(owner).items():
            # Class methods build a record from the rows of a query, which are private.
            is_public = not (name.startswith(("_", "model_")) or isinstance(member, classmethod))
            traits += [name] * is_public
            if inspect.isfunction(member) and (is_public or name == "__init__"):
                traits += _arguments(getattr(cls, name), name)
    return list(dict.fromkeys(traits))


def _arguments(function, method=""):
    traits = []
    for position, param in enumerate(inspect.signature(function).parameters.values()):
        if param.name == "self":
            continue
        place = "" if param.kind is param.KEYWORD_ONLY else f" at {position}"
        traits.append(f"{method}({param.name})")
        traits += [f"{method}({param.name}){place}"] * bool(place)
        is_variadic = param.kind in (param.VAR_POSITIONAL, param.VAR_KEYWORD)
        if param.default is param.empty and not is_variadic:
            traits.append(f"requires {method}({param.name})")
    return traits


if __name__ == "__main__":
    lines = (f"{json.dumps(key)}: {json.dumps(traits)}" for key, traits in surface().items())
    sys.stdout.write("{\n" + ",\n".join(lines) + "\n}\n")
