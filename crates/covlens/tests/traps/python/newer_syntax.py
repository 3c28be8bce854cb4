# Needs Python 3.14. Must preserve: lazy annotations, type parameters, templates and groups.
import annotationlib

flag = 0
type Pair[T = int if flag else str] = tuple[T, T] or None


def first[T: int if flag else str](items: flag and list[T] or tuple, fallback=flag or 5) -> T:
    match items:
        case [head, *_] if head or flag:
            return head
        case {"key": value} | [value]:
            return value
    return fallback


try:
    raise ExceptionGroup("both", [ValueError(1), KeyError(2)])
except* ValueError as group:
    print(group.exceptions or None)
except* KeyError, OSError:
    print("key")

template = t"{flag or 'a'!r:>{flag or 4}} {flag and 1=}"
print([(part.value, part.expression) for part in template.interpolations], template.strings)
print(f"{"x" if flag else f"{flag or "y"}"}", first([0]), first([3]), first(()))
print(annotationlib.get_annotations(first, format=annotationlib.Format.STRING), Pair.__value__)
