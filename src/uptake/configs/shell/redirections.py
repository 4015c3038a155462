"""Where a command reads and writes: here-documents, here-strings and files."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tree_sitter import Node

from uptake.configs.shell.expansion import Expander
from uptake.configs.shell.syntax import ParsedScript
from uptake.configs.shell.text import ShellText


@dataclass
class Redirections:
    """The grammar files under a redirection all that follows it on its line, arguments too."""

    arguments: list[Node] = field(default_factory=list)
    stdin: ShellText | None = None
    target: str = ""
    appends: bool = False
    piped_to: list[Node] = field(default_factory=list)
    followed_by: list[Node] = field(default_factory=list)


def redirections_of(
    script: ParsedScript, nodes: Iterable[Node], expander: Expander
) -> Redirections:
    found, pending = Redirections(), list(nodes)
    for node in pending:
        if node.type == "file_redirect":
            words = node.children_by_field_name("destination")
            found.arguments += words[1:]
            if words and (operator := node.children[0].type) in (">", ">>"):
                found.target = expander.string(script.source(words[0])).shown
                found.appends = operator == ">>"
        elif node.type == "herestring_redirect":
            found.stdin = expander.string(script.source(node.children[-1]))
        elif node.type == "heredoc_redirect":
            parts = {child.type: child for child in node.children}
            pending += node.children_by_field_name("redirect")
            found.arguments += node.children_by_field_name("argument")
            found.followed_by += node.children_by_field_name("right")
            found.piped_to += parts["pipeline"].named_children if "pipeline" in parts else []
            if "heredoc_body" in parts and "heredoc_start" in parts:
                body = parts["heredoc_body"]
                # The grammar leaves out the indentation of the first line.
                start = script.text.chars.rfind("\n", 0, body.start_byte) + 1
                text = script.text[start : body.end_byte]
                is_quoted = script.source(parts["heredoc_start"]).chars[:1] in "'\"\\"
                found.stdin = text if is_quoted else expander.string(text, "<<")
    return found
