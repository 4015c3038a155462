"""Which files may hold rules, by the places where GitHub, agents and docs sites keep them."""

import re

from uptake.domain.rules import DocumentKind

_TEXT = r"\.(?:md|mdx|markdown|rst|txt)"
_GITHUB = r"(?:\.github/|docs/)?"
_DOCS = r"doc(?:s|s_\w+)?/(?:[^/]+/)*"
_KINDS = {
    kind: re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for kind, pattern in {
        DocumentKind.PULL_REQUEST_TEMPLATE: rf"{_GITHUB}pull_request_template(?:/[^/]+)?{_TEXT}",
        DocumentKind.ISSUE_TEMPLATE: rf"""{_GITHUB}issue_template(?:/(?!config\.)[^/]+)?
            \.(?:md|ya?ml)""",
        DocumentKind.AGENT_RULES: r"""(?:\.[^/]+/)?(?-i:AGENTS?|CLAUDE|GEMINI)\.md
            | \.github/copilot-instructions\.md | \.cursorrules | \.cursor/rules/[^/]+\.mdc?
            | \.(?:claude|agents?|ai)/(?:docs/)?contributing\.md""",
        DocumentKind.GUIDE: rf"""(?:\.github/|{_DOCS})?
            (?:contribut(?:ing|e|ion|ions)|how[-_]to[-_]contribute)(?:[-_]guide\w*)?(?:{_TEXT})?
            | {_DOCS}development(?:[-_]guide)?{_TEXT}""",
        DocumentKind.README: rf"readme{_TEXT}",
        DocumentKind.METHOD_GUIDE: rf"""{_DOCS}(?:
            (?:add|adding|new|custom)[-_](?:[a-z]+[-_])?(?:algo|loss|advantage|trainer)[^/]*
            | extend(?:ing)?(?:[-_]guide)? | experimental(?:[-_]overview)? | algorithms?){_TEXT}""",
        DocumentKind.STALE_BOT: r"\.github/(?:stale|workflows/[^/]+)\.ya?ml",
    }.items()
}
_TRANSLATION = re.compile(r"[/_.-](?:zh|cn|ja|ko|i18n)(?![a-z])", re.IGNORECASE)
_RUNS_A_STALE_BOT = re.compile(r"uses:.*(?:stale|inactive)", re.IGNORECASE)


def kind_of(path: str) -> DocumentKind | None:
    if _TRANSLATION.search(path):
        return None
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(path)), None)


def is_worth_keeping(path: str, text: str) -> bool:
    """Nearly all workflows are about something else."""
    return "/workflows/" not in path or bool(_RUNS_A_STALE_BOT.search(text))
