from uptake.analysis.starter_merging import with_starter_slugs
from uptake.domain.findings import SlugRecord
from uptake.domain.starter import Starter

FIRST, SECOND = SlugRecord("2501.00001"), SlugRecord("2501.00002")
STARTER = Starter(slugs={"gapo": FIRST, "old-gapo": SlugRecord(FIRST.source, "gapo")})


def test_a_new_instance_takes_the_slugs_and_their_redirects():
    assert with_starter_slugs({}, STARTER) == STARTER.slugs


def test_a_slug_that_the_instance_gave_to_another_paper_keeps_its_meaning():
    merged = with_starter_slugs({"gapo": SECOND}, STARTER)
    assert merged == {"gapo": SECOND, "gapo-2501.00001": FIRST}


def test_a_paper_that_the_instance_has_named_gets_no_second_slug():
    assert with_starter_slugs({"ours": FIRST}, STARTER) == {"ours": FIRST}
