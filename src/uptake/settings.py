"""The environment."""

from pathlib import Path
from typing import Any

import platformdirs
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from uptake.domain.errors import InputError

RATE_LIMIT = 1200


class Settings(BaseSettings):
    """Each field is read from `UPTAKE_<NAME>`, except the token."""

    model_config = SettingsConfigDict(
        env_prefix="UPTAKE_", env_ignore_empty=True, populate_by_name=True
    )

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("uptake"))
    database_url: str | None = Field(default=None, repr=False)
    git_url: str = "https://github.com/{owner}/{name}.git"
    arxiv_url: str | None = None
    github_url: str = "https://api.github.com"
    github_token: SecretStr | None = Field(default=None, validation_alias="GITHUB_TOKEN")
    catalog: Path | None = None
    starter: bool = True
    starter_file: Path | None = None
    rate_limit: int = Field(default=RATE_LIMIT, ge=0)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            faults = (f"UPTAKE_{str(e['loc'][0]).upper()}: {e['msg']}." for e in error.errors())
            raise InputError(" ".join(faults)) from None

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.home.expanduser() / 'uptake.db'}"

    @property
    def clones(self) -> Path:
        return self.home.expanduser() / "clones"

    @property
    def operator_catalog(self) -> Path | None:
        """The file that `UPTAKE_CATALOG` names, else `catalog.toml` in the home if it exists."""
        beside_database = self.home.expanduser() / "catalog.toml"
        return self.catalog or (beside_database if beside_database.exists() else None)
