"""A process that asks the arXiv of its environment three times, once its input is closed."""

import sys
from contextlib import closing

from uptake.pipeline.instance import Instance
from uptake.pipeline.papers.arxiv_access import arxiv_client
from uptake.settings import Settings
from uptake.sources.arxiv.client import RequestPolicy
from uptake.store.database import connect

DELAY, REQUESTS = 0.2, 3

if __name__ == "__main__":
    settings = Settings()
    assert settings.arxiv_url, "The default is arXiv itself."
    instance = Instance(settings, connect(settings.database))
    with closing(arxiv_client(instance, RequestPolicy(delay=DELAY))) as client:
        print("Ready", flush=True)
        sys.stdin.read()
        for _ in range(REQUESTS):
            client.get(client.oai_url, {}, bytes)
