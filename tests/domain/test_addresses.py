import pytest

from uptake.domain.addresses import is_path, without_credentials
from uptake.domain.frameworks import commit_url, linking_to, permalink


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (
            "https://me:s3@cr/et@git.acme.example/ml/verl.git",
            "https://git.acme.example/ml/verl.git",
        ),
        ("https://token@git.acme.example/verl?private_token=x", "https://git.acme.example/verl"),
        ("ssh://git:secret@git.acme.example:2222/verl", "ssh://git@git.acme.example:2222/verl"),
        ("git@git.acme.example:ml/verl.git", "git@git.acme.example:ml/verl.git"),
        ("https://acme.example:8443/ml@2/verl", "https://acme.example:8443/ml@2/verl"),
        ("git+https://token@acme.example/verl", "git+https://acme.example/verl"),
        ("me:secret@acme.example:ml/verl", "me@acme.example:ml/verl"),
        ("/srv/a:b@c/verl", "/srv/a:b@c/verl"),
    ],
)
def test_only_credentials_are_dropped(typed, kept):
    assert without_credentials(typed) == kept
    assert is_path(typed) == typed.startswith("/")


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("git@git.acme.example:ml/verl.git", "https://git.acme.example/ml/verl/blob/abc/a.py#L3"),
        ("ssh://git@acme.example:2222/verl.git/", "https://acme.example/verl/blob/abc/a.py#L3"),
        ("http://gitlab.example:81/a/b/c", "http://gitlab.example:81/a/b/c/-/blob/abc/a.py#L3"),
        ("/srv/our fork/.git", "file:///srv/our%20fork/a.py#L3"),
    ],
)
def test_evidence_leads_to_the_forks_own_address(address, link):
    with linking_to({"acme/verl": address}):
        assert permalink("acme/verl", "abc", "a.py", 3) == link
        assert commit_url("lab/other", "abc") == "https://github.com/lab/other/commit/abc"
