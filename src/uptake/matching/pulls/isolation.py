"""Judge many heads together, without those that make the judgement fail."""

from collections.abc import Callable, Sequence
from typing import TypeVar

_Head = TypeVar("_Head")
_Result = TypeVar("_Result")


def judge_without_failing(
    judge: Callable[[Sequence[_Head]], _Result],
    heads: Sequence[_Head],
    leave_out: Callable[[_Head, Exception], None],
) -> _Result:
    """Of two heads that fail only together, the later is left out."""
    try:
        return judge(heads)
    except Exception:
        # An error that needs no head is no head's fault.
        judge([])

    def passing(accepted: list[_Head], tried: list[_Head]) -> list[_Head]:
        try:
            judge(accepted + tried)
        except Exception as error:
            if len(tried) == 1:
                leave_out(tried[0], error)
                return []
            first = passing(accepted, tried[: len(tried) // 2])
            return first + passing(accepted + first, tried[len(tried) // 2 :])
        return tried

    # Most that fail do so alone, which is far cheaper to find out.
    sound = [head for head in heads if passing([], [head])]
    return judge(passing([], sound))
