# Must preserve: which statements belong to a suite written on the header's line, and the loop else clauses.
# Needs Python 3.10.
import contextlib
log = []
def t(x): log.append(x); return x
def flush(title): print(title, log); log.clear();

for n in range(4):
    if n == 0: t("zero"); t("still zero")
    elif n == 1: continue; t("dead")
    elif t(n) == 2: pass
    else: t("other"); break
else: t("not reached")
flush("if chain")

n = 2
while n: n -= 1; t(n)
else: t("drained"); t("twice")
for _ in (): t("never")
else: t("empty")
flush("loop else")

try: t("try"); 1 / 0; t("dead")
except ZeroDivisionError: t("except")
else: t("else")
finally: t("finally")
with contextlib.suppress(KeyError): t("with"); {}["k"]; t("dead")
flush("try")

class Tiny: a = 1; b = a + 1
class Nothing: ...
def pair(): x = 1; y = 2; return x, y
def counter(): global n; n += 1; return n
def gen(): yield 1; yield 2; return
print(Tiny.b, pair(), counter(), list(gen()))

if {1: 2}[1:2 and 1] if False else (lambda: 1)(): t("colons in the header")
if"a"and[0]:t("no spaces")
if (t(0) or
        t(1)): t("long header"); \
    t("continued")
def sign(v):return-(1)if(v<0)else(v and+1)
flush([sign(-5), sign(0), sign(5)])

match n:
    case 0: t("zero"); t("!")
    case 1 if t("guard"): t("one"); t("!")
    case _: t("any")
flush("match")
