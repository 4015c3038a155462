from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uptake.configs.environments import listed_packages
from uptake.domain.errors import InputError
from uptake.domain.local_copies import Installation

PINNED = Installation("verl", "0.6.1")
AT_COMMIT = Installation("verl", commit="1a2b3c4d")
LOCK = '[[package]]\nname = "verl"\nversion = "0.6.1"\n'
UV = '[project]\ndependencies = ["verl>=0.5"]\n[tool.uv.sources]\nVerl = '
POETRY = "[tool.poetry.group.train.dependencies]\nverl = "
GIT = "git+https://github.com/volcengine/verl.git"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("verl==0.6.1\r\n", PINNED),
        ("-r base.txt\n# verl==0.1\nverl[vllm] == 0.6.1 ; os_name == 'posix'  # pinned", PINNED),
        ("verl==0.6.1 \\\n    --hash=sha256:00", PINNED),
        ("Package Version\n------- -------\nverl    0.6.1", PINNED),
        ("verl=0.6.1=pypi_0", PINNED),
        ("dependencies:\n  - pip:\n    - verl==0.6.1", PINNED),
        ("verl @ file:///wheels/verl-0.6.1-py3-none-any.whl#sha256=00", PINNED),
        (f"version = 1\n{LOCK}", PINNED),
        ('[project]\ndependencies = ["verl==0.6.1"]', PINNED),
        (f"verl @ {GIT}@1a2b3c4d", AT_COMMIT),
        (f'{POETRY}"0.6.1"', PINNED),
        (f'{POETRY}{{ git = "{GIT}", rev = "1a2b3c4d" }}', AT_COMMIT),
        (f'{POETRY}"^0.6.1"', Installation("verl", specifier="==0.6.*,>=0.6.1")),
        (f'{POETRY}{{ version = "^1.2" }}', Installation("verl", specifier="==1.*,>=1.2")),
        (f'{POETRY}"~1.2.3"', Installation("verl", specifier="==1.2.*,>=1.2.3")),
        (f'{POETRY}">=0.5, <0.7"', Installation("verl", specifier="<0.7,>=0.5")),
        (f"-e {GIT}@1a2b3c4d#egg=verl", AT_COMMIT),
        ("-e git+ssh://git@github.com/me/fork.git@1a2b3c4d#egg=verl", AT_COMMIT),
        (GIT, Installation("verl", commit="HEAD")),
        (
            LOCK + 'source = { git = "https://x/verl?rev=main#1a2b" }',
            replace(PINNED, commit="1a2b"),
        ),
        (LOCK + 'source = { editable = "../verl" }', replace(PINNED, folder="../verl")),
        ("-e /src/verl", Installation("verl", folder="/src/verl")),
        ("verl>=0.5", Installation("verl", specifier=">=0.5")),
        ('[{"name": "verl", "version": "0.6.1"}]', PINNED),
        ('dependencies:\n  - "conda-forge::verl=0.6.1"', PINNED),
        ("./wheels/verl-0.6.1-py3-none-any.whl", PINNED),
        (f"version = 1\n{LOCK}".replace("\n", "\r"), PINNED),
        ('[project]\n[project.optional-dependencies]\ntrain = ["verl==0.6.1"]', PINNED),
        ('[dependency-groups]\ntrain = ["verl==0.6.1", { include-group = "x" }]', PINNED),
        (UV + '{ git = "https://x/verl", rev = "1a2b3c4d" }', AT_COMMIT),
        (UV + '{ path = "../verl", editable = true }', Installation("verl", folder="../verl")),
        ("verl @ https://github.com/volcengine/verl/archive/1a2b3c4d.zip", AT_COMMIT),
        ("-e ./verl[vllm]", Installation("verl", folder="./verl")),
        ("verl @ https://me:hunter2@x/v.zip", Installation("verl", folder="https://x/v.zip")),
    ],
)
def test_each_way_of_listing_a_package(text, expected):
    assert [replace(package, line=None) for package in listed_packages(text)] == [expected]


def test_a_broken_lock_file_names_its_line():
    with pytest.raises(InputError, match="line 4"):
        listed_packages(f"{LOCK}source\n")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("verl-e git+@/#=<>.01[]\\;"))
def test_no_other_line_hides_a_pin(noise):
    assert replace(PINNED, line=2) in listed_packages(f"{noise}\nverl==0.6.1")
