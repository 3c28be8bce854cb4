# Must preserve: code objects that are hashed, marshalled, copied or traced.
import copy
import marshal
import sys
import types


def classify(number):
    "Says what it is."
    if number < 0:
        return "negative"
    for divisor in (2, 3):
        if number % divisor == 0 and number > divisor:
            return "composite"
    while number > 10:
        number -= 10
    return "small" if number else "zero"


code = classify.__code__
print({code: 1}[code], code == copy.copy(code), code.co_consts[0], code.co_varnames)
events = []


def trace(frame, event, argument):
    seen = (event, frame.f_code.co_name, frame.f_lineno)
    if events[-1:] != [seen]:
        events.append(seen)
    return trace


revived = types.FunctionType(marshal.loads(marshal.dumps(code)), {})
print([revived(number) for number in (-1, 0, 4, 13)])
for number in (-1, 0, 9, 13):
    sys.settrace(trace)
    classify(number)
    sys.settrace(None)
print(*events, sep="\n")
