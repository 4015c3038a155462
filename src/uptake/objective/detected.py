"""Where no profile speaks: whether a config has the setting that was detected for a method."""

from uptake.catalog.profiles.values import is_number, items, scalar
from uptake.configs.records import GivenSetting, Notation, Program, Reading
from uptake.domain.usage import Setting
from uptake.objective.binding import plain_key


def selecting(reading: Reading, setting: Setting) -> GivenSetting | Program | None:
    """What in the config is that setting, with a value that turns it on."""
    if setting.names_program or "(...)" in setting.text:
        return next(
            (program for program in reading.programs if _runs(program, setting.value)), None
        )
    given = given_for(reading, setting)
    return given if given and given.is_known and _turns_on(given, setting) else None


def given_for(reading: Reading, setting: Setting) -> GivenSetting | None:
    wanted = plain_key(setting.key)
    for given in reversed(reading.effective().values()):
        # A field of one config class says nothing of another's, nor a flag of another trainer's.
        is_foreign = given.owner and "Config(" in setting.text and given.owner not in setting.text
        if plain_key(given.key) == wanted and not is_foreign:
            return given
    return None


def is_amount(setting: Setting) -> bool:
    """Its value is only an example, so any other may do."""
    return setting.value[:1] in "<$[" or all(map(is_number, items(setting.value, " ") or [""]))


def _turns_on(given: GivenSetting, setting: Setting) -> bool:
    value = scalar(given.value or ("true" if given.notation is Notation.FLAG else ""))
    if is_amount(setting):
        return bool(value) and value != scalar(setting.default)
    wanted = scalar(setting.value)
    return value == wanted or wanted in (items(given.value, " ") or ())


def _runs(program: Program, wanted: str) -> bool:
    """A script is the same as its module, and a config class stands for its trainer."""
    name, wanted = (text.removesuffix(".py").replace("/", ".") for text in (program.name, wanted))
    return f".{name}".endswith(f".{wanted}") or name == wanted.replace("Trainer", "Config")
