"""Tell whether the inputs of a step have changed since it last ran."""

import hashlib


def digest_of(*inputs: object) -> str:
    """Each input needs a `repr` that is the same in every process, so sort any set."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()
