"""The limit on text that a user hands over, and how it is decoded."""

from uptake.domain.errors import InputError

MAX_BYTES = 1_000_000


class TooLargeError(InputError):
    def __init__(self) -> None:
        super().__init__(f"The input is over 1 MB ({MAX_BYTES:,} bytes). Send a part of it.")


def decoded(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise TooLargeError
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line} is not UTF-8 text. Save the file as UTF-8 text.") from None
    if "\0" in text:
        raise InputError("The input holds a NUL character. Save the file as UTF-8 text.")
    return text
