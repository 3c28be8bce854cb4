# Must preserve: the printed traceback with its carets, its order after stdout, and the exit status.
def pick(table, key):
    return key and (table["a"] if key == "a" else table[key] + table["b"]) or 0


try:
    pick({}, "a")
except KeyError as error:
    print("first failure")
    cause = error

choose = lambda key: None or pick({"x": 1}, key)
if not cause.args: pass
else: total = 1; total += choose("x")
