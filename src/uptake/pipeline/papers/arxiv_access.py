"""A client for arXiv that shares its pace and its pauses with every other process."""

from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.pacing import SharedPause, SharedTurns
from uptake.sources.arxiv.client import ArxivClient, RequestPolicy


def arxiv_client(instance: Instance, policy: RequestPolicy) -> ArxivClient:
    base_url = instance.settings.arxiv_url
    turns = SharedTurns(instance.engine, "arXiv")
    pause = SharedPause(instance.engine, "arXiv", base_url)
    return ArxivClient(base_url, turns, pause, policy, instance.progress)
