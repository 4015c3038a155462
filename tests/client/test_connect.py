import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

import uptake
from tests.support.live_site import live_site
from tests.support.loopback import dead_end
from tests.support.profiled_instance import TRAIN
from uptake.store.database import connect


def ask_all(client):
    answers = [
        client.check("GSPO", framework="trainer@2.0.0"),
        client.explain(TRAIN + "--loss cispo", "trainer==2.0.0", to="trainer@1.0.0"),
        client.options("lab/trainer@2.0.0", "cap"),
        client.compare("trainer@1.0.0", "trainer@2.0.0"),
        client.scan("We use GSPO.", "trainer"),
        *client.advisories("trainer"),
    ]
    return [answer.model_dump(mode="json") for answer in answers]


def test_the_local_database_and_a_server_give_the_same_records(profiled_instance, monkeypatch):
    settings = profiled_instance.settings
    monkeypatch.setenv("UPTAKE_HOME", str(settings.home))
    with (
        live_site(profiled_instance.engine, operator_catalog=settings.operator_catalog) as address,
        uptake.connect() as local,
        uptake.connect(address) as remote,
    ):
        checked, explained, options, compared, *_ = answers = ask_all(local)
        assert ask_all(remote) == answers
        for client in (local, remote):
            with pytest.raises(uptake.InputError, match="No tracked framework"):
                client.check("GSPO", "unheard-of")
    assert checked["matches"][0]["frameworks"][0]["status"] == "available"
    assert explained["to"]["lost"][0]["method"] == compared["gained"][0]["method"] == "cispo"
    assert [key["key"] for key in options["options"]] == ["--cap"]


def test_a_new_installation_is_set_up_and_a_dead_server_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("UPTAKE_HOME", str(tmp_path))
    with uptake.connect() as client:
        assert client.check("GSPO", "verl").outcome == "unknown"
        with pytest.raises(uptake.InputError, match="takes one of shell"):
            client.explain("a=1", "verl", syntax="xml")
    with pytest.raises(uptake.SourceError, match="did not answer"):
        uptake.connect(dead_end()).check("GSPO")


def test_a_server_in_trouble_is_no_fault_of_the_question(tmp_path):
    (tmp_path / "folder.db").mkdir()
    site = live_site(connect(f"sqlite:///{tmp_path / 'folder.db'}"))
    with site as address, uptake.connect(address) as client, pytest.raises(uptake.SourceError):
        client.check("GSPO")


def test_a_real_mcp_client_gets_short_answers_with_their_basis_and_date(profiled_instance):
    environment = os.environ | {"UPTAKE_HOME": str(profiled_instance.settings.home)}
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "uptake", "mcp"], env=environment
    )
    calls = {
        "check": {"query": "R3", "framework": "trainer@2.0.0"},
        "explain": {"text": TRAIN + "--replay", "framework": "trainer@2.0.0"},
        "options": {"framework": "trainer@2.0.0", "query": "cap"},
        "compare": {"before": "trainer@1.0.0", "after": "trainer@2.0.0"},
        "advisories": {"framework": "trainer"},
    }

    async def talk():
        async with Client(server) as client:
            tools = {tool.name for tool in (await client.list_tools()).tools}
            results = {name: await client.call_tool(name, given) for name, given in calls.items()}
            return tools, results, await client.call_tool("options", {"framework": "unheard-of"})

    tools, results, refused = asyncio.run(talk())
    texts = {name: result.content[0].text for name, result in results.items()}
    assert tools == calls.keys() and max(map(len, texts.values())) < 2000
    for name in ("check", "explain", "options", "compare"):
        assert '"basis":' in texts[name] and '"as_of":"2025-08-' in texts[name]
    assert (
        "--backend megatron" in json.loads(texts["check"])["matches"][0]["frameworks"][0]["enable"]
    )
    assert json.loads(texts["explain"])["problems"][0]["code"] == "needs"
    assert refused.is_error and "No tracked framework" in refused.content[0].text
