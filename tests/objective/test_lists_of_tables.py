"""Sections that are lists of tables, and sections whose names the user picks."""

import tomllib
from functools import cache

import pytest
import yaml

from uptake.catalog.loading import load_catalog
from uptake.catalog.profiles.loading import load_profile, profile_files
from uptake.configs.reading import read_config
from uptake.objective.binding import bind
from uptake.objective.offers import OfferFinder
from uptake.objective.rulebook import rulebook_for

ROLL, PRIME = "alibaba/roll", "primeintellect-ai/prime-rl"
METHODS = load_catalog().methods


@cache
def rulebook(framework, release):
    profile = load_profile(profile_files()[framework])
    return rulebook_for(profile, next(t.commit for t in profile.trees if t.name == release), {})


def block(framework, release, method):
    return OfferFinder(rulebook(framework, release), METHODS).offer(method).block.text


def test_yaml_gets_one_item_with_all_its_keys():
    correction = yaml.safe_load(block(ROLL, "v0.3.0", "mis"))["train_infer_correction"]
    assert correction["filters"] == [{"enabled": True, "agg_type": "geometric"}]


def test_toml_gets_one_item():
    orchestrator = tomllib.loads(block(PRIME, "v0.8.0", "dynamic-sampling"))["orchestrator"]
    assert orchestrator["pre_batch_filters"] == [{"type": "zero_advantage"}]


def test_toml_opens_the_item_before_a_table_within_it():
    orchestrator = tomllib.loads(block(PRIME, "head", "dynamic-sampling"))["orchestrator"]
    [source] = orchestrator["train"]["source"]
    assert source["curriculum"]["gates"] == {"zero_advantage": {"type": "advantage_range"}}


@pytest.mark.parametrize("domain", ["math_rule", "my_own"])
def test_a_key_is_read_under_any_name_that_the_user_picks(domain):
    query_filter = {"type": "std_filter", "filter_args": {"std_threshold": 0}}
    text = yaml.safe_dump({"rewards": {domain: {"query_filter_config": query_filter}}})
    bound = bind(rulebook(ROLL, "v0.3.0"), read_config(text, "run.yaml"))
    assert bound.objective["dynamic_sampling"] is True
