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
