# Must preserve: code that runs where names are watched, missing or already torn down.
import builtins
import types
from unittest import mock


class Counting(dict):
    def __missing__(self, name):
        self[name] = len(self)
        return self[name]


class AutoNumber(type):
    @classmethod
    def __prepare__(mcs, name, bases):
        return Counting()


class Colour(metaclass=AutoNumber):
    red
    green if red else blue


def choose(flag):
    if flag:
        return flag and "yes"
    return "no"


class Farewell:
    def __del__(self, say=print):
        if self:
            say("finalised", self and "late")


print([name for name in vars(Colour) if not name.startswith("__")])
print(types.FunctionType(choose.__code__, {"__builtins__": {}})(1))
saved = dict(vars(builtins))
names = vars(builtins)
names.clear()
answer = choose(0)
names.update(saved)
print(answer)
with mock.patch("builtins.open", side_effect=AssertionError), mock.patch("os.stat"):
    print(choose(2))
builtins.kept_until_shutdown = Farewell()
