# Must preserve: the warnings that compiling this file prints, once each, with their lines.
def check(value):
    if value is "text":  # noqa: F632
        return "\d"
    assert (value, "always true")  # noqa: F631


print(check(1))
