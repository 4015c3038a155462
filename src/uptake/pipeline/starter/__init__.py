"""The findings that ship in the package: building them, and standing in with them."""
