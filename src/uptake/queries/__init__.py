"""The one read layer, so that page, API and command line cannot disagree."""
