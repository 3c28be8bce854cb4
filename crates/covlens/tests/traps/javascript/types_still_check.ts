// Must preserve: all that the type checker works out, under its strictest settings.
type Shape = { kind: 'round'; radius: number } | { kind: 'square' | 'box'; side: number };

function area(shape: Shape): number {
  switch (shape.kind) {
    case 'round':
      return shape.radius;
    case 'square':
    case 'box':
      return shape.side;
  }
}

function label(value: string | number): string {
  let result: string;
  switch (typeof value) {
    case 'string':
      result = value.trim();
      break;
    case 'number':
      result = value.toFixed();
      break;
  }
  return result;
}

function narrowed(a?: { b?: string }, c?: string | number): number {
  if (!a || !(a.b && typeof c === 'string')) return 0;
  const isShort = a.b !== 'x' && typeof c === 'string';
  return isShort ? c.length : a.b.length;
}

function endless(): number {
  while (true) if (area({ kind: 'box', side: 1 })) return 1;
}

function fail(): never {
  throw new Error('never');
}

function twice(x: string): string;
function twice(x: number): number;
function twice(x: any): any {
  return x + x;
}

function unwrap(node: string | string[]): string {
  while (typeof node !== 'string') node = node[0] ?? fail();
  return node;
}

function retried(next: () => string | undefined): string {
  let found;
  do found = next();
  while (found === undefined);
  return found.trim();
}

function check(value: 'a' | 'b'): void {
  if (value === 'a') {
    fail();
  }
}

const shaped = (side: number): Shape => ({ kind: 'box', side: Math.abs(side) });
function handlers(): Record<string, (n: number) => string> {
  return { fixed: (n) => n.toFixed(), [retried(() => 'key')]: (n) => `${n}` };
}
check('b');
console.log(shaped(1), handlers());

enum Flag { A = 1, B = A || 2 }
namespace Space { export const inner = Flag.B ? 'a' : 'b'; }
declare const notThere: number;

abstract class Base {
  static readonly key: unique symbol = Symbol();
  readonly kind = 'base';
  constructor(protected readonly size: number) {}
  abstract grow(): number;
}
class Derived extends Base {
  extra = 2;
  constructor(public name: string) {
    super(1);
  }
  grow = (): number => this.size + this.extra;
}

const kind: 'base' = new Derived('d').kind;
const present: string[] = ['a', undefined].filter((it) => it !== undefined);
const handler: (n: number) => string = kind ? (n) => n.toFixed() : (n) => `${n}`;
console.log(label(1), narrowed({ b: 'b' }, 'cc'), endless(), twice('a'), unwrap(['u']));
console.log(Space.inner, present, handler(new Derived('d').grow()), typeof notThere);
export {};
