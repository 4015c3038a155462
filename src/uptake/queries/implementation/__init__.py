"""One method in one framework: status, settings, releases and fixes."""
