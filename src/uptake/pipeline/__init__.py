"""Steps that join sources, judgements and the store, one transaction each."""
