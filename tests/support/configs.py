"""Configs read from text, with the files that they include."""

from uptake.configs.reading import read_config


def read(text, name="run.sh", files=None):
    return read_config(text, name, open_file=None if files is None else files.get)


def values(reading):
    return {key: setting.value for key, setting in reading.effective().items()}


def gaps(reading):
    return [(gap.kind, gap.line) for gap in reading.gaps]
