"""Git addresses: a URL, an scp-style `host:path`, or a local path."""

import re
from pathlib import Path

_SCP = re.compile(r"(?:[^/@:]+@)?(\[[^]/]+\]|[^/:]+):(?!//)(.*)")
_URL = re.compile(r"([A-Za-z][\w+.-]*)://(?:[^/]*@)?([^/]*)(.*)")
# Over HTTP the user's name may itself be a token. Over ssh it is needed, and is no secret.
# A password may have been typed with a slash in it, and a path may hold an @.
_HTTP_SECRETS = re.compile(
    r"(?i)\A([\w+:-]{0,20}(?:ht|f)tps?://)(?:[^/:\[]*:(?!\d+/).*@|[^/]*@)?([^?#]*).*"
)
_PASSWORD = re.compile(r"((?:\A|://)[^/:@]*):[^/]*@")


def is_path(address: str) -> bool:
    return not (_URL.fullmatch(address) or _SCP.fullmatch(address))


def without_credentials(address: str) -> str:
    return _PASSWORD.sub(r"\1@", _HTTP_SECRETS.sub(r"\1\2", address))


def web_address(address: str) -> str:
    """Where a browser finds the repository. Two spellings of one address give the same."""
    if url := _URL.fullmatch(without_credentials(address)):
        scheme, host, path = url[1].lower(), url[2], url[3]
        if scheme not in ("http", "https", "file"):
            scheme, host = "https", re.sub(r":\d+$", "", host)
    elif scp := _SCP.fullmatch(address):
        scheme, host, path = "https", scp[1], scp[2]
    else:
        return Path(address).expanduser().resolve().as_uri().removesuffix("/.git")
    path = path.strip("/").removesuffix("/.git" if scheme == "file" else ".git").rstrip("/")
    return f"{scheme}://{host.lower()}/{path}"


def is_at_github(repository: str, address: str) -> bool:
    return web_address(address).casefold() == f"https://github.com/{repository}".casefold()
