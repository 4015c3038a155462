"""An entry point's keys while they are being gathered."""

from dataclasses import dataclass, field

from uptake.domain.schema import OpenPart, SchemaKey, SchemaVariant

GROUP_TYPE = "config group"
# The keys that we list are those of one branch of its start-up.
ANOTHER_MODE = OpenPart("", "another mode of this entry point")


@dataclass
class KeySet:
    keys: dict[str, SchemaKey] = field(default_factory=dict)
    open_parts: list[OpenPart] = field(default_factory=list)
    variants: list[SchemaVariant] = field(default_factory=list)

    def add(self, other: "KeySet") -> None:
        """Its keys replace those of the same name."""
        self.keys.update(other.keys)
        self.open_parts += other.open_parts
        self.variants += other.variants

    def variant(self, selector: str, value: str, chosen: "KeySet") -> SchemaVariant:
        """What turns these keys into the `chosen` ones."""
        keys, known_parts = self.keys, set(self.open_parts)
        return SchemaVariant(
            selector,
            value,
            {
                name: key
                for name, key in chosen.keys.items()
                if (before := keys.get(name)) is not key and before != key
            },
            tuple(name for name in keys if name not in chosen.keys),
            tuple(dict.fromkeys(part for part in chosen.open_parts if part not in known_parts)),
        )
