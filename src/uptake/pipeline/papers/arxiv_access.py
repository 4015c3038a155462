"""A client for arXiv that shares its pace and its pauses with every other process."""

from uptake.pipeline.instance import Instance
from uptake.pipeline.operating.pacing import SharedPause, SharedTurns
from uptake.sources.arxiv.client import ArxivClient, RequestPolicy


def arxiv_client(instance: Instance, policy: RequestPolicy) -> ArxivClient:
    base_url = instance.settings.arxiv_url
    turns = SharedTurns(instance.engine, "arXiv")
    return ArxivClient(base_url, turns, arxiv_pause(instance), policy, instance.progress)


def arxiv_pause(instance: Instance) -> SharedPause:
    return SharedPause(instance.engine, "arXiv", instance.settings.arxiv_url)
