import os

import pytest

from tests.support.loopback import dead_end
from tests.support.socks_proxy import SocksProxy
from uptake.pipeline.sync import sync

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def use_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda url: monkeypatch.setenv("all_proxy", url)


def test_arxiv_and_github_are_reached_through_a_socks_proxy(world, use_proxy):
    with SocksProxy(world.arxiv, world.github) as proxy:
        use_proxy(proxy.url)
        assert sync(world.instance, "papers") == sync(world.instance, "threads") == []
    assert proxy.reached == proxy.allowed


@pytest.mark.parametrize(("scheme", "said"), [("socks5", "cannot connect"), ("socks", "socks5://")])
def test_a_proxy_that_cannot_be_used_gets_a_plain_message(world, use_proxy, caplog, scheme, said):
    use_proxy(dead_end().replace("http://", f"{scheme}://me:hunter2@"))
    [arxiv], [github] = sync(world.instance, "papers"), sync(world.instance, "threads")
    assert said in arxiv and ("could not be reached" in github or said in github)
    assert "hunter2" not in arxiv + github and "Traceback" not in caplog.text
