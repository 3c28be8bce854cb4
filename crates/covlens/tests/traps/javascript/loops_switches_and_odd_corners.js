// Must preserve: the way out of loops and switches, and code that leaves little room for a probe.
const seen = [];
const flush = (title) => console.log(title, JSON.stringify(seen.splice(0)));

function pick(n) { switch (n) { case 0: case 1: seen.push('low'); default: seen.push('on'); break; case 9: } }
[0, 1, 5, 9].forEach(pick);
named: switch (1) { case 1: for (;;) break named; case 2: seen.push('never') }
switch (seen.length) {}
flush('switch');

function* numbers() { try { yield 1; yield 2; } finally { seen.push('closed'); } }
for (const n of numbers()) if (n) break
for (let i = 0; i < 2; i++) setTimeout(() => console.log('closure', i));
a: for (const n of [1]) { (() => { a: { break a; } })(); seen.push(n); }
flush('loops');

const asked = [];
with (new Proxy({}, { has: (_, name) => (asked.push(name), false) })) { seen.push(1 || 2); }
console.log('with', asked);

if (true) function annexB() { return 'hoisted'; }
class Fields { a = 1; static b = this.name; static { seen.push(this.b); } 'quoted' = () => {}; }
console.log(annexB(), new Fields().quoted.name, seen);

function overflow() { try { return overflow(); } catch { return 'caught'; } }
console.log(overflow(), require('node:fs').readFileSync(__filename, 'utf8').length);

const { push } = Array.prototype;
Array.prototype.push = null;
const afterwards = (x) => (x ? 'built-ins are gone' : '');
const answer = afterwards(1);
Array.prototype.push = push;
console.log(answer);
return // a last line with no end