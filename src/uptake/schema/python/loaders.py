"""What the config libraries do when they are called. Nothing here is of any one framework."""

import ast
import posixpath
import re
from dataclasses import dataclass, field

from uptake.domain.schema import Loader, UnknownKeys
from uptake.schema.python.values import (
    UNKNOWN,
    CallSite,
    ClassInstance,
    External,
    Opaque,
    SourceClass,
)

# A parser with more flags than this is the config, not a way to name a config file.
MANY_FLAGS = 25
_READS_USER_INPUT = re.compile(
    r"omegaconf\.OmegaConf\.(?:load|from_cli|from_dotlist)$|hydra\..*compose$"
    r"|(?:yaml|toml\w*)\.\w*loads?$"
)
_BUILDS_FROM_FLAGS = re.compile(
    r"(?:tyro|pydantic_config|draccus|pyrallis|simple_parsing|jsonargparse|pydantic_settings)\."
)


@dataclass(eq=False)
class ArgumentParser:
    """`shared_with` names the dependencies that add flags of their own to it."""

    flags: list[CallSite] = field(default_factory=list)
    classes: list[SourceClass] = field(default_factory=list)
    defaults: dict[str, object] = field(default_factory=dict)
    shared_with: list[str] = field(default_factory=list)
    unknown_keys: UnknownKeys = UnknownKeys.REFUSED

    @classmethod
    def made(cls, site: CallSite) -> "ArgumentParser":
        parser = cls()
        given = site.get(0, "dataclass_types", None)
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, SourceClass):
                parser.classes.append(value)
            elif isinstance(value, External) or value is UNKNOWN:
                parser.shared_with.append(value.name if isinstance(value, External) else "?")
        parents = site.keywords.get("parents")
        for parent in parents if isinstance(parents, list) else ():
            parser.flags += parent.flags if isinstance(parent, ArgumentParser) else []
            parser.shared_with += parent.shared_with if isinstance(parent, ArgumentParser) else "?"
        return parser


@dataclass(frozen=True)
class HydraMain:
    """`folder` is None where the source does not say, and `name` where the user must."""

    folder: str | None
    name: str | None


@dataclass
class StartUp:
    """How an entry point was seen to load its config."""

    parsers: list[ArgumentParser] = field(default_factory=list)
    hydra: HydraMain | None = None
    defaults_file: str | None = None
    config_class: SourceClass | None = None
    loader: Loader = Loader.DOTTED
    # None leaves it to the class.
    unknown_keys: UnknownKeys | None = None
    # How many undecided branches we are in, and whether the class was built inside one.
    open_branches: int = 0
    is_one_of_several: bool = False

    @property
    def has_begun(self) -> bool:
        """A parser that lets other flags pass may only be looking ahead for one."""
        is_strict = any(parser.unknown_keys is UnknownKeys.REFUSED for parser in self.parsers)
        return is_strict or bool(self.hydra or self.defaults_file)

    @property
    def is_complete(self) -> bool:
        return self.config_class is not None or any(
            parser.classes or len(parser.flags) > MANY_FLAGS for parser in self.parsers
        )

    def builds(self, config_class: SourceClass, unknown_keys: UnknownKeys | None = None) -> None:
        if not self.is_complete:
            self.config_class, self.unknown_keys = config_class, unknown_keys
            self.is_one_of_several = self.open_branches > 0

    def parser_call(self, parser: ArgumentParser, method: str, site: CallSite) -> object:
        if method == "add_argument":
            parser.flags.append(site)
        elif method in ("add_argument_group", "add_mutually_exclusive_group"):
            return parser
        elif method == "add_subparsers":
            parser.shared_with.append("subcommands")
        elif method == "set_defaults":
            parser.defaults |= site.keywords
        elif method.startswith("parse"):
            return self.parsed(parser, method, site)
        return UNKNOWN

    def parsed(self, parser: ArgumentParser, method: str, site: CallSite) -> object:
        if parser not in self.parsers and not self.is_complete:
            self.parsers.append(parser)
        namespace = ClassInstance(None)
        for flag in parser.flags:
            name, default = flag.get(0, ""), flag.keywords.get("default")
            if isinstance(name, str) and is_yaml_path(default):
                namespace.attributes[name.lstrip("-").replace("-", "_")] = default
        lenient = [name for name in site.keywords if re.search("remaining|unknown", name)]
        if "known" in method or lenient:
            ignores = "known" in method or site.keywords.get("ignore_unknown_args") is True
            parser.unknown_keys = UnknownKeys.IGNORED if ignores else UnknownKeys.UNDETERMINED
        if "known" in method or "return_remaining_strings" in lenient:
            return [namespace] * max(len(parser.classes), 1) + [Opaque.LEFTOVERS]
        return UNKNOWN if parser.classes else namespace

    def leftovers_are(self, treated: UnknownKeys) -> None:
        if self.parsers and self.parsers[-1].unknown_keys is not UnknownKeys.REFUSED:
            self.parsers[-1].unknown_keys = treated

    def library_call(self, function: External, site: CallSite) -> object:
        name, values = function.name, site.values
        if function.last.endswith("ArgumentParser") or (
            function.last.endswith("Parser") and isinstance(site.get(0, ""), list | SourceClass)
        ):
            return ArgumentParser.made(site)
        for parser in values:
            if isinstance(parser, ArgumentParser) and "." in name:
                parser.shared_with.append(name)
                return parser
        if name.startswith("hydra.") and not self.is_complete:
            self.loader = (
                Loader.HYDRA if "overrides" in site.keywords or "Overrides" in name else self.loader
            )
        if _READS_USER_INPUT.match(name):
            path = site.get(0, "file_")
            if (
                isinstance(path, str)
                and is_yaml_path(path)
                and not (self.defaults_file or self.is_complete)
            ):
                self.defaults_file = posixpath.normpath(path).lstrip("/")
            return Opaque.USER_INPUT
        if given := next((value for value in values if isinstance(value, SourceClass)), None):
            if _BUILDS_FROM_FLAGS.match(name) and not self.is_complete:
                self.loader = Loader.NESTED_FLAGS
                self.builds(given)
            elif name.endswith("OmegaConf.structured"):
                self.builds(given, UnknownKeys.REFUSED)
            elif name == "dacite.from_dict":
                is_strict = "strict=True" in ast.unparse(site.node)
                self.builds(given, UnknownKeys.REFUSED if is_strict else UnknownKeys.IGNORED)
        return Opaque.USER_INPUT if Opaque.USER_INPUT in values and "." in name else UNKNOWN

    def hydra_main(self, site: CallSite) -> None:
        folder, name = site.get(0, "config_path", None), site.get(1, "config_name", None)
        if isinstance(folder, str):
            beside = posixpath.dirname(f"/{site.scope.path}")
            folder = posixpath.normpath(posixpath.join(beside, folder)).strip("/")
        self.loader = Loader.HYDRA
        self.hydra = self.hydra or HydraMain(
            folder if isinstance(folder, str) else None,
            name.removesuffix(".yaml") if isinstance(name, str) else None,
        )


def unfollowed(site: CallSite) -> object:
    """What a call gives that we do not follow. A parser handed to it may gain any flag."""
    for value in site.values:
        if isinstance(value, ArgumentParser):
            value.shared_with.append(ast.unparse(site.node.func))
            return value
    return Opaque.USER_INPUT if Opaque.USER_INPUT in site.values else UNKNOWN


def is_yaml_path(value: object) -> bool:
    return isinstance(value, str) and value.endswith((".yaml", ".yml"))
