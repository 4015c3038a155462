from tests.support.profiled import PROFILE, rulebook
from uptake.catalog.loading import load_catalog
from uptake.objective.evaluation import evaluate
from uptake.objective.methods import methods_on
from uptake.objective.offers import OfferFinder

METHODS = load_catalog().methods
SECOND_ENTRY = '[[entries]]\nname = "other"\nentry = "trainer.other"\nstyle = "flags"\n\n[anchors]'


def test_a_lack_of_one_entry_point_leaves_the_method_to_the_others():
    text = PROFILE.replace("[anchors]", SECOND_ENTRY)
    book = rulebook(text=text + '[[lacks]]\nentries = "main"\nmethods = "gspo"\nanchors = "clip"')
    on = [methods_on(evaluate(rules, {"loss": "gspo"}), METHODS) for rules in book.entries]
    assert ["gspo" in methods for methods in on] == [False, True]
    assert OfferFinder(book, METHODS).offer("gspo").block.entry == "trainer.other"
