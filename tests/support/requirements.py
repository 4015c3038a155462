"""Programs that some tests need and that a machine may lack."""

import os

import pytest

# Read on import, before the fixtures clear UPTAKE_* from the environment.
REQUIRED = os.environ.get("UPTAKE_TEST_REQUIRE", "").lower()


def missing(program):
    """Skip the test, or fail it where `UPTAKE_TEST_REQUIRE` names the program."""
    if program.lower() in REQUIRED:
        pytest.fail(f"{program} is not installed, and UPTAKE_TEST_REQUIRE asks for it")
    pytest.skip(f"{program} is not installed")
