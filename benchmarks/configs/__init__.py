"""How well `uptake explain` checks configs. Each module is run with `python -m`."""
