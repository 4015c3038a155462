"""The rule that sources share with the option readers and the store."""

from uptake.domain.storable import storable

__all__ = ["storable"]
