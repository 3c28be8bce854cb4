# Must preserve: the variables that a callee finds in its caller, and the order of traced lines.
import itertools
import sys


def callers_names():
    return sorted(sys._getframe(1).f_locals)


def asks(flag):
    if flag:
        other = 1
    return callers_names()


def nested(first, second):
    for _ in range(2):
        if first:
            if second:
                first = False
        else:
            try:
                1 / second
            except ZeroDivisionError:
                first = True
    if first:
        if second:
            first = False


def trace(frame, event, argument):
    lines.append(frame.f_lineno)
    return trace


print(asks(True), asks(False))
for flags in itertools.product([True, False], repeat=2):
    lines = []
    sys.settrace(trace)
    nested(*flags)
    sys.settrace(None)
    print([line for line, _ in itertools.groupby(lines)])
