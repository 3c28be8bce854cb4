//! How each language spells the statements of the random programs.

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Python,
    JavaScript,
    Go,
    Perl,
    Rust,
}

/// In these texts, `$` stands for a name or a number.
pub struct Dialect {
    pub language: Language,
    /// Defines `step`, `ask`, `pick`, `turns` and `call` as the machine has them.
    pub prelude: &'static str,
    /// A function with a result, and one that may run to its end.
    pub functions: [&'static str; 2],
    pub choice: &'static str,
    pub next_choice: &'static str,
    pub otherwise: &'static str,
    pub loops: [&'static str; 2],
    pub endless_loop: &'static str,
    /// Out of a loop, and to its next turn.
    pub loop_jumps: [&'static str; 2],
    pub switch: &'static str,
    pub case: &'static str,
    pub default: &'static str,
    pub throw: &'static str,
    pub attempt: &'static str,
    pub catch: &'static str,
    pub finally: &'static str,
    pub block_end: Option<&'static str>,
    /// What stands before, for each of, and after the calls.
    pub main: [&'static str; 3],
}

pub const PYTHON: Dialect = Dialect {
    language: Language::Python,
    prelude: "\
from contextlib import suppress
state, running = 1, []
def draw(count):
    global state
    state = (state * 75 + 74) % 65537
    return state // 7 % count
def call(function):
    running.append(function)
    with suppress(ValueError):
        function()
    running.pop()
def step():
    number = draw(10)
    if number == 0: raise ValueError
    if number == 1 and len(running) == 1: call(running[0])
    return 1
def ask():
    number = draw(21)
    if number == 0: raise ValueError
    return number > 10
def pick(): return draw(4)",
    functions: ["def $():", "def $():"],
    choice: "if ask():",
    next_choice: "elif ask():",
    otherwise: "else:",
    loops: ["while ask():", "for _ in iter(ask, False):"],
    endless_loop: "while True:",
    loop_jumps: ["break", "continue"],
    switch: "match pick():",
    case: "case $:",
    default: "case _:",
    throw: "raise ValueError(step())",
    attempt: "try:",
    catch: "except ValueError:",
    finally: "finally:",
    block_end: None,
    main: ["", "call($)", "print(state)"],
};

pub const JAVASCRIPT: Dialect = Dialect {
    language: Language::JavaScript,
    prelude: "\
let state = 1
const running = []
const draw = (count) => Math.floor((state = (state * 75 + 74) % 65537) / 7) % count
function call(body) {
  running.push(body)
  try { body() } catch (error) { if (error !== 1) throw error }
  running.pop()
}
function step() {
  const number = draw(10)
  if (number === 0) throw 1
  if (number === 1 && running.length === 1) call(running[0])
  return 1
}
function ask() {
  const number = draw(21)
  if (number === 0) throw 1
  return number > 10
}
const pick = () => draw(4)
function* turns() { while (ask()) yield }",
    functions: ["function $() {", "function $() {"],
    choice: "if (ask()) {",
    next_choice: "} else if (ask()) {",
    otherwise: "} else {",
    loops: ["while (ask()) {", "for (const _ of turns()) {"],
    endless_loop: "for (;;) {",
    loop_jumps: ["break", "continue"],
    switch: "switch (pick()) {",
    case: "case $:",
    default: "default:",
    throw: "throw step()",
    attempt: "try {",
    catch: "} catch {",
    finally: "} finally {",
    block_end: Some("}"),
    main: ["", "call($)", "console.log(state)"],
};

pub const GO: Dialect = Dialect {
    language: Language::Go,
    prelude: "\
package main
import \"fmt\"
var state, running = 1, []any{}
func draw(count int) int { state = (state*75 + 74) % 65537; return state / 7 % count }
func call(body any) {
  running = append(running, body)
  defer func() {
    running = running[:len(running)-1]
    if cause := recover(); cause != nil && cause != 1 { panic(cause) }
  }()
  if plain, ok := body.(func()); ok { plain() } else { body.(func() int)() }
}
func step() int {
  number := draw(10)
  if number == 0 { panic(1) }
  if number == 1 && len(running) == 1 { call(running[0]) }
  return 1
}
func ask() bool {
  number := draw(21)
  if number == 0 { panic(1) }
  return number > 10
}
func pick() int { return draw(4) }
func turns(yield func() bool) { for ask() && yield() {} }",
    functions: ["func $() int {", "func $() {"],
    choice: "if ask() {",
    next_choice: "} else if ask() {",
    otherwise: "} else {",
    loops: ["for ask() {", "for range turns {"],
    endless_loop: "for {",
    loop_jumps: ["break", "continue"],
    switch: "switch pick() {",
    case: "case $:",
    default: "default:",
    throw: "panic(step())",
    attempt: "",
    catch: "",
    finally: "",
    block_end: Some("}"),
    main: ["func main() {", "call($)", "fmt.Println(state) }"],
};

pub const PERL: Dialect = Dialect {
    language: Language::Perl,
    prelude: "\
use warnings;
my ($state, @running) = (1);
sub draw { $state = ($state * 75 + 74) % 65537; int($state / 7) % $_[0] }
sub call {
  my ($body) = @_;
  push @running, $body;
  eval { $state % 2 ? () = $body->() : scalar $body->(); 1 } or $@ =~ /^1 at / or die $@;
  pop @running;
}
sub step {
  my $number = draw(10);
  die 1 if $number == 0;
  call($running[0]) if $number == 1 && @running == 1;
  1;
}
sub ask {
  my $number = draw(21);
  die 1 if $number == 0;
  $number > 10;
}",
    functions: ["sub $ {", "sub $ {"],
    choice: "if (ask()) {",
    next_choice: "} elsif (ask()) {",
    otherwise: "} else {",
    loops: ["while (ask()) {", "for (; ask();) {"],
    endless_loop: "while (1) {",
    loop_jumps: ["last", "next"],
    switch: "",
    case: "",
    default: "",
    throw: "die step()",
    attempt: "",
    catch: "",
    finally: "",
    block_end: Some("}"),
    main: ["", "call(\\&$);", "print $state;"],
};

pub const RUST: Dialect = Dialect {
    language: Language::Rust,
    prelude: "\
#![allow(warnings)]
use std::sync::Mutex;
static STATE: Mutex<u32> = Mutex::new(1);
static RUNNING: Mutex<Vec<fn()>> = Mutex::new(Vec::new());
fn draw(count: u32) -> u32 {
  let mut state = STATE.lock().unwrap();
  *state = (*state * 75 + 74) % 65537;
  *state / 7 % count
}
fn call(body: fn()) {
  RUNNING.lock().unwrap().push(body);
  std::panic::catch_unwind(body);
  RUNNING.lock().unwrap().pop();
}
fn step() -> u32 {
  let (number, running) = (draw(10), RUNNING.lock().unwrap().clone());
  if number == 0 { panic!() }
  if number == 1 && running.len() == 1 { call(running[0]) }
  1
}
fn ask() -> bool {
  let number = draw(21);
  if number == 0 { panic!() }
  number > 10
}
fn pick() -> u32 { draw(4) }",
    functions: ["fn $() -> u32 {", "fn $() {"],
    choice: "if ask() {",
    next_choice: "} else if ask() {",
    otherwise: "} else {",
    loops: [
        "while ask() {",
        "for _ in std::iter::from_fn(|| ask().then_some(())) {",
    ],
    endless_loop: "loop {",
    loop_jumps: ["break", "continue"],
    switch: "match pick() {",
    case: "$ => {",
    default: "_ => {",
    throw: "panic!()",
    attempt: "",
    catch: "",
    finally: "",
    block_end: Some("}"),
    main: [
        "fn main() { std::panic::set_hook(Box::new(|_| ()));",
        "call(|| { $(); });",
        "print!(\"{}\", STATE.lock().unwrap()) }",
    ],
};
