"""A config that has been read, before it is known which framework it is for."""

from dataclasses import dataclass

from uptake.configs.reading import read_config
from uptake.configs.records import FileOpener, Reading
from uptake.domain.vocabulary import Syntax


@dataclass(frozen=True)
class ConfigInput:
    text: str
    reading: Reading

    @classmethod
    def read(
        cls, text: str, file_name: str, syntax: Syntax | None, open_file: FileOpener | None
    ) -> "ConfigInput":
        return cls(text, read_config(text, file_name, syntax, open_file))
