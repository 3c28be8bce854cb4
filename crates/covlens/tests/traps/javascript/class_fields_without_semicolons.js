// Must preserve: where a class field ends when no semicolon says so.
let n = 0
class Emitter {
  id = n++
  ['computed'] = 2
  on = id => event => { return id + event }
  *[Symbol.iterator]() { yield this.id }
}
const emitter = new Emitter()
console.log(emitter.computed, emitter.on(1)(2), [...emitter])

class Counter {
  static start = () => 1
  static { Counter.made = 0 }
  step = by => { this.count += by }
  count = Counter.start()
  reset = function () { this.count = 0 }
  get double() { return this.count * 2 }
}
const counter = new Counter()
counter.step(2)
console.log(counter.double, counter.step.name, counter.reset.name)
counter.reset()
console.log(counter.count, Counter.made)
