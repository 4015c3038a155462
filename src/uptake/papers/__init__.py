"""Judgements on a paper from its title and abstract: scope, kind and subject."""
