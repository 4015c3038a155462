"""The shipped profiles, against their records. No framework's code is needed."""

import random

import pytest

from uptake.catalog.loading import load_catalog
from uptake.catalog.profiles.loading import load_profile, profile_files
from uptake.configs.reading import read_config
from uptake.domain.objective import in_effect, same_value
from uptake.objective.binding import bind
from uptake.objective.faults import profile_faults
from uptake.objective.methods import described_methods, methods_on
from uptake.objective.moves import move
from uptake.objective.offers import OfferFinder
from uptake.objective.rulebook import rulebook_for

CATALOG = load_catalog()
FILES = profile_files()
LOSSES = [
    {"surrogate": "clipped", "ratio": "token", "clip_low": 0.15, "clip_high": 0.3},
    {"surrogate": "clipped", "ratio": "sequence", "clip_low": 3e-4, "clip_high": 4e-4},
    {"surrogate": "cispo", "ratio": "token", "clip_low": None, "clip_high": 3},
]
CHOICES = {
    "baseline": ["group_mean", "group_mean", "leave_one_out", "value_model"],
    "scale": ["group_std", "batch_std", "none"],
    "group_size": [4, 16],
    "dual_clip": [None, None, 5],
    "aggregation": ["token_mean", "sequence_mean", "constant"],
    "kl_in": ["none", "loss", "reward"],
    "kl_estimator": ["k1", "k3"],
    "kl_coefficient": [0.001, 0.04],
    "entropy_coefficient": [0, 0.01],
    "sampler_correction": ["none", "none", "token_truncate", "token_mask", "sequence_mask"],
    "correction_high": [2, 4],
    "correction_low": [None, 0.5],
    "dynamic_sampling": [False, True],
    "overlong_penalised": [False, False, True],
    "overlong_masked": [False, True],
    "overlong_limit": [8192],
    "overlong_buffer": [1024],
    "overlong_factor": [1],
    "whitening": [False],
}


def rulebook(framework, position=-2):
    """By default, of the latest release."""
    anchored = load_profile(FILES[framework])
    return rulebook_for(anchored, anchored.trees[position].commit, {})


def read_back(book, block):
    bound = bind(book, read_config(block.text, "", block.syntax))
    assert bound, block.text
    errors = [one.message for one in bound.evaluation.failed_checks if one.severity == "error"]
    assert errors == [], block.text
    return bound


def moved(objective, book):
    """What the written config computes, having changed nothing that the move did not name."""
    written = move(objective, [], book, CATALOG.methods)
    after, named = read_back(book, written.block).objective, written.differences
    changed = {
        facet
        for facet in objective.keys() & after.keys()
        if not same_value(objective[facet], after[facet])
    }
    assert changed <= {difference.facet for difference in named}, written.block.text
    assert after == written.evaluation.objective, written.block.text
    return after, named


def test_every_tracked_framework_has_one():
    assert FILES.keys() == {framework.name.casefold() for framework in CATALOG.frameworks}


@pytest.mark.parametrize("framework", FILES)
def test_every_rule_is_anchored_wherever_it_is_in_force(framework):
    assert list(profile_faults(load_profile(FILES[framework]), CATALOG.methods)) == []


@pytest.mark.parametrize("position", [0, -2])
@pytest.mark.parametrize("framework", FILES)
def test_every_block_reads_back_as_its_method(framework, position):
    book = rulebook(framework, position)
    finder = OfferFinder(book, CATALOG.methods)
    offers = {slug: finder.offer(slug) for slug in described_methods(book, CATALOG.methods)}
    whole = {slug: offer for slug, offer in offers.items() if offer and offer.is_whole}
    assert whole
    for slug, offer in whole.items():
        bound = (
            read_back(book, offer.block)
            if offer.block.lines or offer.block.syntax == "shell"
            else None
        )
        # A block may name one of the framework's own files, which is not at hand.
        if bound and not bound.unopened:
            assert slug in methods_on(bound.evaluation, CATALOG.methods), offer.block.text


@pytest.mark.parametrize("source", FILES)
def test_an_objective_survives_a_move_to_every_profile_and_back(source):
    chance, home = random.Random(source), rulebook(source)
    for index, target in enumerate(FILES):
        if index % 4 == 0:
            wish = {facet: chance.choice(values) for facet, values in CHOICES.items()}
            start, _ = moved(in_effect(wish | chance.choice(LOSSES)), home)
        there, named = moved(start, rulebook(target))
        back, _ = moved(there, home)
        assert named or back == start
