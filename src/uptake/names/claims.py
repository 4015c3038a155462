"""Find the places where an abstract claims a name as its own."""

import re
from collections.abc import Iterator

from uptake.names.acronyms import is_capitalised
from uptake.names.phrases import WORD, Phrase, defined_by, is_distinctive, read_phrase

_VERB = r"(?:propos|introduc|present|develop|devis|design|deriv|releas|unveil|pioneer|open-sourc)"
_THING = (
    r"(?:method|approach|algorithm|framework|objective|technique|solution|recipe|model|system"
    r"|paradigm|strategy|scheme|mechanism|estimator|loss|variant)s?"
)
_PROPOSAL = re.compile(
    r"(?=[WwTtOoab])\b(?:(?P<we>[Ww]e|(?:[Tt]his|[Oo]ur) "
    r"(?:technical )?(?:paper|work|study|report|article))"
    rf"|and|by)(?: (?!not |we )[a-z]+,?){{0,3}}? {_VERB}(?:e|es|s|ed|ing)?(?: and [a-z-]+)?\b"
    r"(?:,? (?:here|in this (?:paper|work)))?[:,]?"
)
_NAMING = re.compile(
    r"(?=[Wwcntdr])\b(?:[Ww]e (?:[a-z]+ )?(?:call|name|term|dub|coin|denote)(?:e?d)?"
    r"(?: (?:it|them|this|these))?"
    r"(?: (?:our |the )?(?:[a-z-]+ ){0,3}?(?=\"?[A-Z]))?|[Ww]e refer to (?:[a-z-]+ ){0,4}?as"
    r"|(?P<passive>called|named|termed|dubbed|coined|referred to as|denoted|namely))(?: as)?[,:]? ?"
)
_OURS = re.compile(
    rf"(?=[OoTtI])\b(?:(?:[Oo]ur|[Tt]he (?:proposed|resulting))(?: [a-z-]+){{0,2}}? {_THING},?"
    r"|(?:[Oo]ur|[Tt]he) proposed|Introducing) "
)
_ITEM = re.compile(r" \(?(?:\d|i{1,3}|iv|[a-d])\) (?:an? |the )?")
_LISTS_OWN_WORK = re.compile(rf"innovation|contribution|breakthrough|{_VERB}")
_FIRST_PERSON = re.compile(
    r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:technical )?(?:paper|work|study|report))\b"
)
_SENTENCE_END = re.compile(r"[.?!](?<!Dr.)(?<!\bal.)(?<!i\.e.)(?<!e\.g.)(?<!\bvs.)(?= |$)")
_ARTICLE = re.compile(r' ?(?:(an?|the|our) )?(?:(?:novel|new|simple) )?"?')
_AND = re.compile(r'"?(?:,? and|,) (?:the )?"?')
_APPOSITION = re.compile(rf'(?:(?:,|:| ?--| -) ?(?:i\.e\.,? )?(?:the )?|\b{_THING} )"?')
_THING_THEN_NAME = re.compile(rf",? {_THING},? ")
# After one of these the sentence has moved on from what is proposed to what it is built on or for.
_MOVED_ON = re.compile(
    r"(?<!-)\b(?:of|for|on|to|in|into|with|from|by|via|than|using|that|which|where|as|like|over"
    r"|including|under|across|between|against|upon|within|through|leveraging|combining)\b(?!-)"
)
_ADJECTIVE = re.compile(r"-(?:based|style|like|driven|guided|free|aware|powered|enhanced|level)$")
_BRACKETED = re.compile(rf" \(({WORD})\)")
# What stands just before a definition when it is of something new.
_NEW = re.compile(
    rf"(?:\b(?:novel|new)|{_THING}[,:]|resulting in|yielding|yields|leading to"
    r"|[Ww]e (?:address|solve|tackle|overcome) (?:this|these|both)(?: [a-z]+)? (?:with|via)) $"
)
_NEW_IF_USED_AGAIN = re.compile(r"(?:[.:,]|, and) $")
_CITES_OTHERS = re.compile(
    r"such as|including|e\.g\.|baselines?|compar|outperform|existing|\bprior"
)


def claimed_phrases(abstract: str) -> list[Phrase]:
    """In the order of the abstract."""
    found = [phrase for cue in _PROPOSAL.finditer(abstract) for phrase in _proposed(abstract, cue)]
    found += [*_named(abstract), *_ours(abstract), *_itemised(abstract), *_defined_anew(abstract)]
    return sorted(found, key=lambda phrase: phrase.end)


def background(abstract: str) -> str:
    """The sentences before the authors first speak of their own work."""
    turn = _FIRST_PERSON.search(abstract)
    return abstract[: turn.start() - len(_sentence_before(abstract, turn.start()))] if turn else ""


def _proposed(text: str, cue: re.Match[str]) -> Iterator[Phrase]:
    if not cue["we"] and not _FIRST_PERSON.search(_sentence_before(text, cue.start())):
        return
    article = _ARTICLE.match(text, cue.end())
    assert article is not None
    first = _standing_alone(text, article.end())
    if first and (link := _THING_THEN_NAME.match(text, first.end)):
        # "the VLM-guided PBRS framework VLM-PBRS"
        second = _standing_alone(text, link.end())
        first = second if second and is_distinctive(second.name) else first
    # "a Transformer encoder" describes; "a Sparse Reward Filter (SRF)" names.
    if first and (first.expansion or article[1] not in ("a", "an") or _is_long_name(first)):
        if not text.startswith(" into ", first.end):
            yield from _listed(text, first)
    else:
        yield from _in_apposition(text, cue.end())


def _in_apposition(text: str, start: int) -> Iterator[Phrase]:
    """As in "a new algorithm, NAME, that" and "a simple dual-clip objective (NAME)"."""
    end = _SENTENCE_END.search(text, start)
    lead = _MOVED_ON.split(text[start : end.start() if end else None][:200])[0]
    for mark in _APPOSITION.finditer(lead):
        phrase = _standing_alone(text, start + mark.end())
        if phrase and (_is_surely_a_name(phrase) or text[phrase.end : phrase.end + 1] in ',."'):
            yield from _listed(text, phrase)
            return
    bracket = _BRACKETED.search(text, start, start + len(lead))
    if bracket and (phrase := defined_by(text, bracket)) and text.count(phrase.name) > 1:
        yield phrase


def _named(text: str) -> Iterator[Phrase]:
    for cue in _NAMING.finditer(text):
        if cue["passive"]:
            before = _sentence_before(text, cue.start())
            # "namely" also lists the baselines and benchmarks that a paper uses.
            is_ours = cue["passive"] != "namely" and (
                _FIRST_PERSON.search(before) or _FIRST_PERSON.search(text, 0, cue.start())
            )
            if not is_ours and not re.search(rf"\b{_VERB}", before):
                continue
        article = _ARTICLE.match(text, cue.end())
        if article and (phrase := _standing_alone(text, article.end())):
            yield from _listed(text, phrase)


def _ours(text: str) -> Iterator[Phrase]:
    for cue in _OURS.finditer(text):
        if (phrase := _standing_alone(text, cue.end())) and _is_surely_a_name(phrase):
            yield phrase


def _itemised(text: str) -> Iterator[Phrase]:
    for item in _ITEM.finditer(text):
        phrase = _standing_alone(text, item.end())
        if phrase and (phrase.expansion or is_distinctive(phrase.name)):
            opening = _ITEM.split(_sentence_before(text, item.end()))[0]
            is_attribute = item[0].endswith((" a ", " an ")) and not phrase.expansion
            if _LISTS_OWN_WORK.search(opening) and not is_attribute:
                yield phrase


def _defined_anew(text: str) -> Iterator[Phrase]:
    """Capitalised words with their acronym, after the authors have begun to speak of their work."""
    turn = _FIRST_PERSON.search(text)
    for bracket in _BRACKETED.finditer(text, turn.start() if turn else len(text)):
        phrase = defined_by(text, bracket)
        if not phrase or not phrase.expansion or not is_capitalised(phrase.expansion.split()):
            continue
        start = bracket.start() - len(phrase.expansion)
        before = text[max(0, start - 50) : start]
        is_used_again = phrase.name in text[bracket.end() :]
        if _NEW.search(before) or (is_used_again and _NEW_IF_USED_AGAIN.search(before)):
            sentence = _sentence_before(text, start)
            follows_a_claim = not sentence.strip() or _LISTS_OWN_WORK.search(sentence)
            if (_NEW.search(before) or follows_a_claim) and not _CITES_OTHERS.search(
                sentence[-60:]
            ):
                yield phrase


def _standing_alone(text: str, start: int) -> Phrase | None:
    phrase = read_phrase(text, start)
    return None if phrase is None or _ADJECTIVE.search(phrase.name) else phrase


def _is_long_name(phrase: Phrase) -> bool:
    words = phrase.name.split()
    return len(words) > 2 and is_capitalised(words)


def _is_surely_a_name(phrase: Phrase) -> bool:
    return bool(phrase.expansion) or is_distinctive(phrase.name) or _is_long_name(phrase)


def _listed(text: str, first: Phrase) -> Iterator[Phrase]:
    """`first`, and the names joined to it in a list that ends with "and"."""
    yield first
    pending: list[Phrase] = []
    end = first.end
    while (joint := _AND.match(text, end)) and (phrase := _standing_alone(text, joint.end())):
        if not _is_surely_a_name(phrase) and "-" not in phrase.name:
            return
        pending.append(phrase)
        end = phrase.end
        if "and" in joint[0]:
            yield from pending
            return


def _sentence_before(text: str, position: int) -> str:
    return _SENTENCE_END.split(text[max(0, position - 600) : position])[-1]
