use super::*;
use crate::MAX_NESTING;

const DEFINITION: &str = "\"\nA \"\"cart\"\". It's [ open.\n\"\nClass {\n\t#name : 'Cart',\n\
                          \t#slots : [ '#a => Slot default: \\'[\\'' ]\n}\n";

const METHODS: &str = "
{ #category : #'it\\'s' }
Cart class >> new [
\t<script>
\t| a |
\t^ #(1 $) [ #(')') \"(\" #[1 2]) , 'it''s ] \\' , $] , $' , $\" , #at:put: , 1.5e3
]

{ #category : 'sums' }
Cart >> || other [
\t^ items isEmpty ifTrue: [ 0 ] ifFalse: [ { 1. 2 } do: [ :é | é × 2 ] ]
]
";

fn file(methods: &str) -> String {
    format!("{DEFINITION}{methods}")
}

fn instrumented(source: &str) -> Result<Instrumented, Unreadable> {
    Smalltalk.instrument("st", source.as_bytes(), Mode::Plain)
}

/// The name, first line and complexity of each.
fn methods_in(source: &str) -> Vec<(String, u32, u32)> {
    let functions = instrumented(source).unwrap().outline.functions.into_iter();
    functions
        .map(|it| (it.name, it.line, it.forks + 1))
        .collect()
}

/// The body, with `@` where its probe goes.
fn probed(body: &str) -> String {
    let head = file("Cart >> a [");
    let code = instrumented(&format!("{head}{body}]")).unwrap().code;
    let code = String::from_utf8(code).unwrap();
    let mut body = body.to_owned();
    if let Some((offset, _)) = code.lines().next().unwrap().split_once(' ') {
        body.insert(offset.parse::<usize>().unwrap() - head.len(), '@');
    }
    body
}

#[test]
fn methods_are_found_with_any_line_end_and_a_byte_order_mark() {
    let expected = [
        ("Cart class>>new".to_owned(), 10, 1),
        ("Cart>>||".to_owned(), 17, 3),
    ];
    for line_end in ["\n", "\r\n", "\r"] {
        let source = file(METHODS).replace('\n', line_end);
        assert_eq!(methods_in(&source), expected);
        assert_eq!(methods_in(&format!("\u{feff}{source}")), expected);
    }
}

#[test]
fn traits_and_extensions_have_methods_too() {
    let name = |source| methods_in(source).remove(0).0;
    let of_trait = "Trait { #name : #TSum } TSum classSide >> at: a put: b [ ]";
    assert_eq!(name(of_trait), "TSum class>>at:put:");
    assert_eq!(name("Extension { #name : #A } A>>>= b [ ]"), "A>>>=");
}

#[test]
fn a_probe_goes_after_pragmas_temporaries_and_comments() {
    for expected in [
        " @",
        " \"why\" @^ thisContext sender",
        "<a><b: #> c: '>'>|x|<d: -1> @x := 1",
        "|| @^ a | b",
        "|a|@-1 < 2",
    ] {
        assert_eq!(probed(&expected.replace('@', "")), expected);
    }
}

#[test]
fn primitives_foreign_calls_and_abstract_methods_stay_as_they_are() {
    for (body, skip_count) in [
        ("| a | <primitive: 60> ^ self fail", 1),
        ("^ self ffiCall: #(int abs(int a))", 1),
        ("^ self subclassResponsibility.", 0),
    ] {
        assert_eq!(probed(body), body);
        let outline = instrumented(&file(&format!("Cart >> a [{body}]")));
        assert_eq!(outline.unwrap().outline.skipped.len(), skip_count);
    }
}

#[test]
fn each_message_that_decides_about_a_block_adds_one_to_the_complexity() {
    for (body, complexity) in [
        ("^ a between: 1 and: 2", 1),
        ("a ifNil: [ 1 ] ifNotNil: [ 2 ]", 2),
        ("(a and: [ b or: [ c ] ]) ifTrue: [ 1 ]", 4),
        ("a do: [ :x | x ]; do: [ :x | x ]. [ a ] whileTrue", 4),
        ("^ #(ifTrue: [ 1 ]) \"a ifTrue: [ 1 ]\"", 1),
    ] {
        let methods = methods_in(&file(&format!("Cart >> a [ {body} ]")));
        assert_eq!(methods[0].2, complexity, "{body}");
    }
}

#[test]
fn markers_leave_out_whole_methods() {
    let source = file(
        "Cart >> a [\n\"covlens: ignore\"\n^ 1\n]\n\
         Cart >> b [\n1.\n2 \"covlens: ignore\"\n]\n\
         Cart >> c [ \"covlens: ignore-start\" ]\nCart >> d [ ]\n\
         Cart >> e [ \"covlens: ignore-end\" ]\nCart >> f [ ]",
    );
    let names = Vec::from_iter(methods_in(&source).into_iter().map(|it| it.0));
    assert_eq!(names, ["Cart>>b", "Cart>>f"]);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let deep = "(".repeat(MAX_NESTING + 1);
    for (methods, line, reason) in [
        ("Cart >> a [\n'b ]", 9, "a string is never closed"),
        ("Cart >> a [\n( ]", 9, "`(` is never closed"),
        ("Cart >> a [\n<b ]", 9, "a pragma is never closed"),
        ("Cart >> a: [ ]", 8, "expected a selector"),
        ("Cart a [ ]", 8, "expected `>>`"),
        (&format!("Cart >> a [ {deep}"), 8, "nested deeper"),
        (&format!("Cart >> a [ #{deep}"), 8, "nested deeper"),
    ] {
        let unreadable = instrumented(&file(methods)).err().unwrap();
        assert!(unreadable.reason.contains(reason), "{unreadable:?}");
        assert_eq!(unreadable.line, line, "{unreadable:?}");
    }
}

#[test]
fn only_layout_comments_and_protocols_leave_the_tree_the_same() {
    let tree = |methods: &str| Smalltalk.syntax("st", file(methods).as_bytes()).unwrap();
    let original = "{ #category : #x } Cart >> a [ <p> b c. ^ d - -1 ]";
    let is_same = |from, to| tree(original).means_same_as(&tree(&original.replace(from, to)));
    assert!(is_same("#x", "#y") && is_same("b c", "b \"why\"\n\tc") && is_same("1 ", "1. "));
    for (from, to) in [
        ("Cart", "Cart class"),
        ("<p>", ""),
        ("b c", "b. c"),
        ("- -", "--"),
    ] {
        assert!(!is_same(from, to), "{to}");
    }
}

#[test]
fn damaged_files_give_a_sound_outline_or_a_reason() {
    const PIECES: &[u8] = b"[](){}<>|'\"$#.:;^\\\r\n a1\xc3";
    let mut random = fastrand::Rng::with_seed(14);
    let mut readable_count = 0;
    for _ in 0..covlens_fuzz::rounds(5000) {
        let mut source = file(METHODS).into_bytes();
        for _ in 0..random.usize(1..5) {
            let start = random.usize(..source.len());
            let end = source.len().min(start + random.usize(..3));
            source.splice(start..end, random.choice(PIECES).copied());
        }
        let is_readable = Smalltalk.syntax("st", &source).is_some();
        assert_eq!(Smalltalk.tokens("st", &source).is_ok(), is_readable);
        match Smalltalk.instrument("st", &source, Mode::Plain) {
            Ok(it) => assert!(it.outline.is_consistent() && it.code.ends_with(&source)),
            Err(unreadable) => assert!(!is_readable && unreadable.line > 0),
        }
        readable_count += usize::from(is_readable);
    }
    assert!(readable_count > 500, "{readable_count}");
}
