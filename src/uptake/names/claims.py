"""Find the places where an abstract claims a name as its own."""

import re
from collections.abc import Iterator

from uptake.domain.vocabulary import name_key
from uptake.names.acronyms import expansion_ending, is_capitalised
from uptake.names.phrases import WORD, Phrase, is_distinctive, read_phrase, words_of

_VERB = r"(?:propos|introduc|present|develop|devis|design|deriv|releas|unveil|open-sourc|contribut)"
_PROPOSAL = re.compile(
    rf"(?:\b[Ww]e|\b(?:[Tt]his|[Oo]ur) (?:paper|work|study|report|article)|\band|\bby)"
    rf"(?: (?!not)[a-z]+,?){{0,3}}? {_VERB}(?:e|es|s|ed|ing)?(?: and [a-z-]+)?\b[:,]?"
    r"|(?:^|(?<=\. ))Introducing"
)
_NAMING = re.compile(
    r"\b(?:[Ww]e (?:[a-z]+ )?(?:call|name|term|dub|coin|denote)(?: (?:it|them|this|these))?"
    r"(?: (?:our |the )?(?:[a-z-]+ ){0,3}?(?=\"?[A-Z]))?|[Ww]e refer to (?:[a-z-]+ ){0,4}?as"
    r"|(?P<passive>called|named|termed|dubbed|coined|referred to as|denoted|namely))(?: as)?[,:]? ?"
)
_OURS = re.compile(
    r"\b(?:[Oo]ur|[Tt]he (?:proposed|resulting))(?: [a-z-]+){0,2}? "
    r"(?:method|approach|algorithm|framework|objective|technique|solution|recipe|model|system),? "
    r"|\b(?:[Oo]ur|[Tt]he) proposed "
)
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work|study))\b")
_SENTENCE_END = re.compile(r"(?<!Dr)(?<!\bal)(?<!i\.e)(?<!e\.g)(?<!\bvs)[.?!](?= |$)")
_ARTICLE = re.compile(r' ?(?:(?:an?|the|our) )?(?:(?:novel|new|simple) )?"?')
_AND = re.compile(r'"?(?:,? and|,) (?:the )?"?')
_APPOSITION = re.compile(r'(?:,|:| --?|--) ?(?:i\.e\.,? )?(?:the )?"?')
# After one of these the sentence has moved on from what is proposed to what it is built on or for.
_MOVED_ON = re.compile(
    r"\b(?:of|for|on|to|in|into|with|from|by|via|than|using|that|which|where|as|like|including"
    r"|over|under|across|between|against|upon|within|through|[a-z]+ing)\b(?!-)(?! (?:[a-z]+[,:]))"
)
_ADJECTIVE = re.compile(r"-(?:based|style|like|driven|guided|free|aware|powered|enhanced|level)$")
_BRACKETED = re.compile(rf" \(({WORD})\)")
_CLAUSE_BREAK = re.compile(r"[,;:()\"]|\. | --? ")


def claimed_phrases(title: str, abstract: str) -> list[Phrase]:
    """In the order of the abstract."""
    proposals = list(_PROPOSAL.finditer(abstract))
    found = [phrase for cue in proposals for phrase in _proposed(abstract, cue)]
    found += _named(abstract)
    for cue in _OURS.finditer(abstract):
        phrase = _standing_alone(abstract, cue.end())
        if phrase and (phrase.expansion or is_distinctive(phrase.name)):
            found.append(phrase)
    found += _defined_and_in_title(title, abstract)
    return sorted(found, key=lambda phrase: phrase.end)


def _proposed(text: str, cue: re.Match[str]) -> Iterator[Phrase]:
    if cue[0].startswith(("and", "by")) and not _speaks_of_itself(text, cue.start()):
        return
    article = _ARTICLE.match(text, cue.end())
    assert article is not None
    first = _standing_alone(text, article.end())
    # "a Transformer encoder" describes; "a Sparse Reward Filter (SRF)" names.
    is_described = article[0].split()[:1] in (["a"], ["an"])
    if first and (first.expansion or not is_described or _is_long_name(first)):
        yield from _listed(text, first)
        return
    # "a new algorithm, NAME, that" and "a simple dual-clip objective (NAME)".
    lead = text[cue.end() : _sentence_end(text, cue.end())][:200]
    if moved_on := _MOVED_ON.search(lead):
        lead = lead[: moved_on.start()]
    for mark in _APPOSITION.finditer(lead):
        phrase = _standing_alone(text, cue.end() + mark.end())
        if phrase and (
            phrase.expansion
            or text[phrase.end : phrase.end + 1] in ',."'
            or is_distinctive(phrase.name)
        ):
            yield from _listed(text, phrase)
            return
    if (bracket := _BRACKETED.search(lead)) and (phrase := _defined(text, bracket, cue.end())):
        yield phrase


def _named(text: str) -> Iterator[Phrase]:
    for cue in _NAMING.finditer(text):
        if cue["passive"] and not _speaks_of_itself(text, cue.start(), cue["passive"] == "namely"):
            continue
        article = _ARTICLE.match(text, cue.end())
        if article and (phrase := _standing_alone(text, article.end())):
            yield from _listed(text, phrase)


def _defined_and_in_title(title: str, text: str) -> Iterator[Phrase]:
    """An acronym for words of the title, first defined once the authors speak of their work."""
    turn = _FIRST_PERSON.search(text)
    title_key = name_key(title)
    for bracket in _BRACKETED.finditer(text, turn.start() if turn else len(text)):
        phrase = _defined(text, bracket, 0)
        if phrase and phrase.expansion and text.count(phrase.name) > 1:
            before = text[: bracket.start()].removesuffix(phrase.expansion)
            is_new = name_key(phrase.expansion) not in name_key(before)
            in_title = name_key(phrase.expansion) in title_key
            if in_title and is_new and len(phrase.expansion) > 0.4 * len(title):
                yield phrase


def _defined(text: str, bracket: re.Match[str], offset: int) -> Phrase | None:
    start = offset + bracket.start()
    if not is_distinctive(bracket[1]):
        return None
    clause = _CLAUSE_BREAK.split(text[max(offset, start - 200) : start])[-1]
    words = expansion_ending(words_of(clause), bracket[1])
    return Phrase(bracket[1], " ".join(words), offset + bracket.end()) if words else None


def _standing_alone(text: str, start: int) -> Phrase | None:
    phrase = read_phrase(text, start)
    return None if phrase is None or _ADJECTIVE.search(phrase.name) else phrase


def _is_long_name(phrase: Phrase) -> bool:
    words = phrase.name.split()
    return len(words) > 2 and is_capitalised(words)


def _listed(text: str, first: Phrase) -> Iterator[Phrase]:
    """`first`, and the names joined to it in a list that ends with "and"."""
    yield first
    pending: list[Phrase] = []
    end = first.end
    while (joint := _AND.match(text, end)) and (phrase := _standing_alone(text, joint.end())):
        if not (
            phrase.expansion
            or is_distinctive(phrase.name)
            or "-" in phrase.name
            or _is_long_name(phrase)
        ):
            return
        pending.append(phrase)
        end = phrase.end
        if "and" in joint[0]:
            yield from pending
            return


def _speaks_of_itself(text: str, position: int, proposing: bool = False) -> bool:
    before = _SENTENCE_END.split(text[max(0, position - 400) : position])[-1]
    if proposing:
        return bool(_PROPOSAL.search(before))
    return bool(_FIRST_PERSON.search(before) or re.search(rf"\b{_VERB}", before))


def _sentence_end(text: str, start: int) -> int:
    end = _SENTENCE_END.search(text, start)
    return end.start() if end else len(text)
