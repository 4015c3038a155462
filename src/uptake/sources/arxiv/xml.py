"""Parse the XML of a reply."""

from xml.etree import ElementTree

from uptake.sources.arxiv.client import BadReply

# XML forbids these, and one in an abstract would block its page for good.
_CONTROL_BYTES = bytes(set(range(32)) - {9, 10, 13})


def parse_xml(body: bytes, root_tag: str) -> ElementTree.Element:
    """Raises BadReply for an empty, cut-off or HTML reply."""
    if not body.strip():
        raise BadReply("the reply was empty")
    if b"<!doctype" in body[:1000].lower():
        raise BadReply("the reply was a web page, not data")
    try:
        root = ElementTree.fromstring(body.translate(None, _CONTROL_BYTES))
    except ElementTree.ParseError as error:
        raise BadReply(f"the reply was cut off or not XML ({error})") from error
    if root.tag.rpartition("}")[2] != root_tag:
        raise BadReply("the reply was a web page, not data")
    return root
