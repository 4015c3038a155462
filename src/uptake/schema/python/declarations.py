"""One field's annotation and default, with what `field()` or `Field()` adds."""

import ast
import dataclasses
import zlib
from dataclasses import dataclass, replace

from uptake.domain.schema import JsonValue, SchemaKey
from uptake.schema.python.annotations import (
    AnnotationReader,
    FieldType,
    last_name,
)
from uptake.schema.python.tracing import StartUpTracer
from uptake.schema.python.values import (
    UNKNOWN,
    NameScope,
    as_json,
)

MAX_EXPRESSION = 120


@dataclass(frozen=True, slots=True)
class Declaration:
    type: FieldType
    default: object = UNKNOWN
    has_default: bool = False
    default_expression: str = ""
    aliases: tuple[str, ...] = ()
    # Given beside the type, as in `metadata={"choices": ...}`.
    listed_choices: tuple[JsonValue, ...] = ()
    discriminator: str = ""
    is_settable: bool = True
    help_digest: str = ""
    # The keys made of it, by name, path, line and whether the type is enforced.
    keys: dict[tuple[str, str, int, bool], SchemaKey] = dataclasses.field(
        default_factory=dict, init=False
    )


def help_digest(node: ast.expr | None) -> str:
    text = node.value if isinstance(node, ast.Constant) else None
    return f"{zlib.crc32(ascii(text).encode()):x}" if text and isinstance(text, str) else ""


class DeclarationReader:
    def __init__(self, tracer: StartUpTracer) -> None:
        self.tracer = tracer
        self.annotations = AnnotationReader(tracer)

    def read(self, annotation: ast.expr, value: ast.expr | None, scope: NameScope) -> Declaration:
        declaration = Declaration(self.annotations.read(annotation, scope))
        if (settings := declaration.type.settings) and isinstance(settings.node, ast.Call):
            declaration = self._with_settings(declaration, settings.node, settings.scope)
        if isinstance(value, ast.Call) and last_name(value.func) in ("field", "Field", "HfArg"):
            return self._with_settings(declaration, value, scope)
        return self._with_default(declaration, value, scope) if value else declaration

    def _with_default(
        self, declaration: Declaration, node: ast.expr, scope: NameScope
    ) -> Declaration:
        if last_name(node) == "MISSING" or getattr(node, "value", None) in (..., "???"):
            return declaration
        default = self.tracer.evaluate(node, scope)
        expression = ast.unparse(node)[:MAX_EXPRESSION] if as_json(default) is UNKNOWN else ""
        return replace(
            declaration, default=default, has_default=True, default_expression=expression
        )

    def _with_settings(
        self, declaration: Declaration, call: ast.Call, scope: NameScope
    ) -> Declaration:
        nodes = {keyword.arg: keyword.value for keyword in call.keywords}
        if default := nodes.get("default", call.args[0] if call.args else None):
            declaration = self._with_default(declaration, default, scope)
        elif factory := nodes.get("default_factory"):
            made = factory.body if isinstance(factory, ast.Lambda) else ast.Call(factory, [], [])
            declaration = self._with_default(declaration, ast.copy_location(made, factory), scope)
        if isinstance(metadata := nodes.get("metadata"), ast.Dict):
            nodes |= {
                str(name.value): item
                for name, item in zip(metadata.keys, metadata.values, strict=True)
                if isinstance(name, ast.Constant)
            }
        settings = {
            name: self.tracer.evaluate(nodes[name], scope)
            for name in ("init", "choices", "aliases", "alias", "discriminator")
            if name in nodes
        }
        if other_names := nodes.get("validation_alias"):
            listed = other_names.args if isinstance(other_names, ast.Call) else [other_names]
            settings["aliases"] = self.tracer.evaluate(ast.List(listed), scope)
        aliases = settings.get("aliases", settings.get("alias"))
        choices = as_json(self.tracer.iterated(settings.get("choices")))
        discriminator = settings.get("discriminator")
        described = nodes.get("help", nodes.get("description"))
        return replace(
            declaration,
            aliases=tuple(
                name
                for name in (aliases if isinstance(aliases, list) else [aliases])
                if isinstance(name, str)
            ),
            listed_choices=tuple(choices) if isinstance(choices, list) else (),
            discriminator=discriminator
            if isinstance(discriminator, str)
            else declaration.discriminator,
            is_settable=settings.get("init") is not False,
            help_digest=help_digest(described) or declaration.help_digest,
        )
