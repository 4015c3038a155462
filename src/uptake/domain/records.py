"""What the records of every answer share."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    # A command pays only for the schemas that it uses.
    model_config = ConfigDict(defer_build=True, json_schema_serialization_defaults_required=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
