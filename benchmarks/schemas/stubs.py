"""Lets a framework be imported without torch and the rest. Runs in the loaders' environment."""

import importlib
import importlib.machinery
import importlib.metadata
import sys
import types


class StubType(type):
    """Anything of an absent library: a base class, an annotation, a decorator or a function."""

    def __getattr__(cls, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return stub(name)

    def __call__(cls, *arguments, **keywords):
        if cls.__module__ != __name__:
            return super().__call__(*arguments, **keywords)
        is_decorating = len(arguments) == 1 and isinstance(arguments[0], type | types.FunctionType)
        return arguments[0] if is_decorating else stub(cls.__name__)

    def __getitem__(cls, _):
        return cls

    def __iter__(cls):
        return iter(())

    def __bool__(cls):
        return cls.__module__ != __name__

    def __enter__(cls):
        return cls

    def __exit__(cls, *_):
        return False


def stub(name):
    return StubType(name, (), {"__module__": __name__})


def stub_attribute(name):
    if name == "__version__":
        return "99.0.0"
    if name.startswith("__"):
        raise AttributeError(name)
    return stub(name)


class TolerantLoader(importlib.machinery.SourceFileLoader):
    """A module of the framework that fails on a stub keeps what it defined until then."""

    def exec_module(self, module):
        try:
            super().exec_module(module)
        except Exception as error:
            print(f"{module.__name__}: {error!r}", file=sys.stderr)
            module.__getattr__ = stub_attribute


class StubFinder:
    def __init__(self, folder):
        self.folder = folder

    def find_spec(self, name, path=None, target=None):
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or top.startswith("_") or top == "org":
            return None
        spec = (
            None if top == "transformers" else importlib.machinery.PathFinder.find_spec(name, path)
        )
        if spec and (spec.origin or "").startswith(self.folder):
            spec.loader = TolerantLoader(name, spec.origin)
        return spec or importlib.machinery.ModuleSpec(name, self, is_package=True)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.__getattr__ = stub_attribute


def install(folder):
    """Of transformers, only the argument classes, their parser and the import helpers stay real."""
    import transformers

    names = ("TrainingArguments", "Seq2SeqTrainingArguments", "HfArgumentParser")
    real = {name: getattr(transformers, name) for name in names}
    homes = {value.__module__ for value in real.values()}
    for name in [name for name in sys.modules if name.startswith("transformers")]:
        if name not in homes and name != "transformers.utils.import_utils":
            del sys.modules[name]
    sys.meta_path.insert(0, StubFinder(folder))
    sys.path.insert(0, folder)
    vars(importlib.import_module("transformers")).update(real)
    importlib.metadata.version = lambda _: "99.0.0"
