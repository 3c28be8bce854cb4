"""Keeps Python 3.9 from testing an operand's truth twice because of a probe.

In `a and b or c`, the peephole optimiser sends a false `a` straight to `c`. But it passes over
code whose line table holds a 255, as it does once probes have made a line long enough. There,
this module makes the same change to the jumps.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

_FALSE_OR_POP, _TRUE_OR_POP, _POP_IF_FALSE, _POP_IF_TRUE = 111, 112, 114, 115
_POPPING = {_FALSE_OR_POP: _POP_IF_FALSE, _TRUE_OR_POP: _POP_IF_TRUE}
_EXTENDED_ARG = 144


def thread_jumps_like(plain: CodeType, code: CodeType) -> CodeType:
    plain_functions: dict[tuple[str, int], CodeType] = {
        (it.co_name, it.co_firstlineno): it for it in plain.co_consts if type(it) is type(code)
    }
    constants = list(code.co_consts)
    for index, constant in enumerate(constants):
        if type(constant) is type(code):
            twin = plain_functions.get((constant.co_name, constant.co_firstlineno), constant)
            constants[index] = thread_jumps_like(twin, constant)
    bytecode = code.co_code
    if 255 in code.co_lnotab and 255 not in plain.co_lnotab:
        bytecode = _threaded(bytearray(bytecode))
    return code.replace(co_consts=tuple(constants), co_code=bytecode)


def _threaded(bytecode: bytearray) -> bytes:
    start = 0
    while start < len(bytecode):
        end, jump, target = _instruction_at(bytecode, start)
        if jump not in _POPPING:
            start = end
            continue
        after_test, test, tests_target = _instruction_at(bytecode, target)
        if test in (jump, _POPPING[jump]):
            jump, target = test, tests_target
        elif test in (*_POPPING, *_POPPING.values()):
            jump, target = _POPPING[jump], after_test
        else:
            start = end
            continue
        width = (end - start) // 2
        if target >= 256**width:
            # The optimiser, too, leaves a jump whose new target does not fit.
            start = end
            continue
        bytecode[start + 1 : end : 2] = target.to_bytes(width, "big")
        bytecode[end - 2] = jump
    return bytes(bytecode)


def _instruction_at(bytecode: bytearray, start: int) -> tuple[int, int, int]:
    """Its end, its operation and its argument."""
    end = start + 2
    while bytecode[end - 2] == _EXTENDED_ARG:
        end += 2
    return end, bytecode[end - 2], int.from_bytes(bytecode[start + 1 : end : 2], "big")
