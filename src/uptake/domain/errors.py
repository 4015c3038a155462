"""Failures whose message is fit to show to a user as it is."""


class UptakeError(Exception):
    """The base of every expected failure."""


class InputError(UptakeError):
    """A file or argument from the user cannot be used."""


class LimitError(InputError):
    """The input may be valid, but is past a stated limit."""


class SourceError(UptakeError):
    """arXiv, git or GitHub failed. It never means that there was nothing to find."""


class UnusableProxyError(SourceError):
    """It does not quote the address, which can hold a password."""

    def __str__(self) -> str:
        return (
            "The proxy in all_proxy, https_proxy or http_proxy cannot be used. Its address must "
            "begin with http://, https://, socks5:// or socks5h://."
        )
