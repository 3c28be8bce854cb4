# Must preserve: how deep recursion can go, and handlers that first run with the stack full.
import sys

open_frames = 0


def descend(depth):
    global open_frames
    open_frames += 1
    try:
        return descend(depth + 1)
    except RecursionError:
        return depth
    finally:
        open_frames -= 1


print(descend(0), open_frames, sys.getrecursionlimit(), sys._getframe().f_back)
sys.setrecursionlimit(60)
print(descend(0), open_frames)
