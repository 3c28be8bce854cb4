# Must preserve: suspension, clean-up order and loop clauses in generators and coroutines.
import asyncio
import contextlib

log = []


def pump():
    try:
        while (received := (yield len(log) or "first")) is not None:
            log.append(received and (yield "echo"))
    except ValueError:
        yield "caught"
    finally:
        log.append("closed")


async def ticks():
    for tick in range(3):
        yield tick and await asyncio.sleep(0, tick * 10)


@contextlib.asynccontextmanager
async def scope():
    try:
        yield
    finally:
        log.append("left")


async def main():
    async with scope():
        async for tick in ticks():
            if tick > 10:
                break
        log.append(tick)
    async for tick in ticks():
        continue
    return [tick or -1 async for tick in ticks() if not tick or tick > 10]


def overriding():
    for step in range(2):
        try:
            return step
        finally:
            log.append(step)


class Noisy:
    def __iter__(self):
        return self

    def __next__(self):
        raise StopIteration

    def __del__(self):
        log.append("iterator freed")


generator = pump()
print(next(generator), generator.send(1), generator.send(2), generator.throw(ValueError))
del generator
for _ in Noisy():
    pass
log.append("after the loop")
print(asyncio.run(main()), overriding(), log)
