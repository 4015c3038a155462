"""Say in words what an option shows."""

from uptake.domain.code import OptionKind, Span
from uptake.matching.linking.links import MethodLink


def describe(span: Span) -> str:
    option = span.option
    if option.kind is OptionKind.ENTRYPOINT:
        return span.path.rpartition("/")[2]
    return "=".join(filter(None, (option.key, option.value)))


def reason_for(span: Span, link: MethodLink) -> str:
    return f"{describe(span)} {link.rule.value}"
