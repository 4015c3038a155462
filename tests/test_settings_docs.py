from pathlib import Path

from uptake.settings import Settings


def test_every_setting_is_documented():
    page = (Path(__file__).parents[1] / "docs" / "running.md").read_text()
    variables = [
        field.validation_alias or f"UPTAKE_{name.upper()}"
        for name, field in Settings.model_fields.items()
    ]
    assert [variable for variable in variables if f"| `{variable}` |" not in page] == []
