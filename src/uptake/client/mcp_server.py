"""The read commands as tools of the Model Context Protocol."""

from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import ParamSpec

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic_core import to_json

from uptake.client import briefs
from uptake.client.interface import Client
from uptake.domain.errors import UptakeError
from uptake.queries.base import build_schemas

Arguments = ParamSpec("Arguments")
_INSTRUCTIONS = (
    "Which RL post-training methods a training framework has, and what a config computes. "
    "A framework is a name, such as verl or trl, or NAME@VERSION. An answer is true as of its "
    "date. Its basis is executed (the release's own code was run), model_read or detected (may "
    "be incomplete). The status unknown means that we have not looked, never that it is absent."
)


def build_server(client: Client) -> MCPServer:
    # Tools run in threads.
    build_schemas()
    server = MCPServer("uptake", instructions=_INSTRUCTIONS, version=version("uptake"))

    def tool(answer: Callable[Arguments, briefs.Brief]) -> None:
        @wraps(answer)
        def as_text(*arguments: Arguments.args, **named: Arguments.kwargs) -> str:
            try:
                return to_json(answer(*arguments, **named)).decode()
            except UptakeError as error:
                raise ToolError(str(error)) from None

        read_only = ToolAnnotations(read_only_hint=True)
        server.tool(annotations=read_only, structured_output=False)(as_text)

    @tool
    def check(query: str, framework: str | None = None) -> briefs.Brief:
        """Whether a method is in a framework, the block that turns it on, and its known issues.

        `query` is a method's name, an option, an arXiv id or a title.
        """
        return briefs.check_brief(client.check(query, framework))

    @tool
    def explain(text: str, framework: str, to: str | None = None) -> briefs.Brief:
        """What the text of a launch script or config computes, and what is wrong with it.

        With `to`, also what an upgrade breaks, or the same run written for another framework.
        """
        return briefs.explain_brief(client.explain(text, framework, to))

    @tool
    def options(framework: str, query: str = "", entry: str | None = None) -> briefs.Brief:
        """The config keys of a version that hold the words of `query`, with their defaults."""
        return briefs.options_brief(client.options(framework, query, entry))

    @tool
    def compare(before: str, after: str, entry: str | None = None) -> briefs.Brief:
        """The methods gained and lost between two versions, and the keys that change."""
        return briefs.compare_brief(client.compare(before, after, entry))

    @tool
    def advisories(framework: str, method: str | None = None) -> briefs.Brief:
        """Commits that changed what a run learns. With a version, that release's known issues."""
        return briefs.advisories_brief(client.advisories(framework, method))

    return server
