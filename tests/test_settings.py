from pathlib import Path

import pytest

from uptake.domain.errors import InputError
from uptake.settings import Settings


def test_every_setting_is_documented():
    page = (Path(__file__).parents[1] / "docs/user/running.md").read_text()
    variables = [
        field.validation_alias or f"UPTAKE_{name.upper()}"
        for name, field in Settings.model_fields.items()
    ]
    assert [variable for variable in variables if f"| `{variable}` |" not in page] == []


@pytest.mark.parametrize("variable", ["UPTAKE_RATE_LIMIT", "UPTAKE_STARTER"])
@pytest.mark.parametrize("value", ["lots", "-1"])
def test_a_bad_value_names_its_variable(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=f"^{variable}: "):
        Settings()
