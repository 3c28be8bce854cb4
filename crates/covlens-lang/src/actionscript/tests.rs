use super::*;
use crate::MAX_NESTING;

const CLASS: &str = "\
package shop.core {
    import flash.utils.*
    [Event(name=\"change\")]
    public class Cart extends Base implements A, B {
        private var first:int = 1
        [Bindable] public var size:Vector.<int>=null
        COMPILE::JS
        public function Cart() { super(/[/]/g, <a b={c}>it's</a>) }
        mx_internal function get total():* { return list..item.(@id == 1 && ok).@price }
        public static function each(...rest):void {
            for each (var it:* in rest) switch (it) { case 1: break; default: run(function() {}) }
        }
    }
    public function round():void {}
}
";

const COMPONENT: &str = r#"<s:Group xmlns:fx="http://ns.adobe.com/mxml/2009" width="{size}">
  <!-- <s:Button click="never()"/> -->
  <fx:Script>function save():void { if (1 &lt; size) <![CDATA[size--]]> }</fx:Script>
  <s:Button id="ok" label="save()" click.edit="save()" custom="save()" other="model.go()"/>
  <s:Button><s:click>done = true</s:click></s:Button>
</s:Group>"#;

fn instrumented(extension: &str, source: &str) -> Result<Instrumented, Unreadable> {
    ActionScript.instrument(extension, source.as_bytes(), Mode::Plain)
}

fn functions_in(extension: &str, source: &str) -> Vec<String> {
    let functions = instrumented(extension, source).unwrap().outline.functions;
    Vec::from_iter(
        functions
            .iter()
            .map(|it| format!("{} {}", it.line, it.name)),
    )
}

/// With `@` for each probe that is a statement or an operand.
fn probed(body: &str) -> String {
    let code = instrumented("as", &format!("function f(){{{body}}}"))
        .unwrap()
        .code;
    let code = String::from_iter(String::from_utf8(code).unwrap().split('\0').step_by(2));
    let code = code.replace("Covlens.hit()", "@").replace("Covlens.", "");
    code["\nfunction f(){@;".len()..code.len() - 1].to_owned()
}

#[test]
fn functions_have_their_names_with_any_line_end_and_a_byte_order_mark() {
    let expected = [
        "6 shop.core:Cart/size/get",
        "6 shop.core:Cart/size/set",
        "8 shop.core:Cart/Cart",
        "9 shop.core:Cart/total/get",
        "10 shop.core:Cart/each",
        "11 shop.core:Cart/each.<anonymous>",
        "14 shop.core:round",
    ];
    for line_end in ["\n", "\r\n", "\r"] {
        let source = format!("\u{feff}{}", CLASS.replace('\n', line_end));
        assert_eq!(functions_in("as", &source), expected);
    }
}

#[test]
fn only_what_is_surely_a_handler_is_taken_for_one() {
    let expected = ["3 save", "4 ok/click.edit", "4 ok/custom", "5 Button/click"];
    assert_eq!(functions_in("mxml", COMPONENT), expected);
    let Instrumented { outline, code } = instrumented("mxml", COMPONENT).unwrap();
    assert_eq!(
        outline.skipped[0].reason,
        "`other`, which may be a handler or a text"
    );
    let code = String::from_utf8(code).unwrap();
    assert!(code.contains(r#"label="save()""#) && code.contains(r#"width="{size}"><fx:Binding"#));
}

#[test]
fn texts_that_look_like_code_stay_as_they_are() {
    let source = r#"<a><Script>function sum(b) {}</Script>
        <Object formula="sum(1)" click="x=1"><change>x=1</change></Object>
        <Check formula="sum(a)" tooShortError="Name(s)" start="offset=0" click.edit="@Clear()" fill="rgb(1,2,3)"/>
        <Service><request><update>sum(1)</update></request></Service></a>"#;
    assert_eq!(functions_in("mxml", source), ["1 sum"]);
}

#[test]
fn a_marker_on_its_own_line_is_about_the_next_statement() {
    let source = "// covlens: ignore\n[Test]\nfunction a() {}\nfunction b() {} // covlens: ignore\nfunction c() {}";
    assert_eq!(functions_in("as", source), ["5 c"]);
}

#[test]
fn what_a_compiler_may_work_out_stays_as_it_is() {
    assert_eq!(
        probed("if (CONFIG::air && a) b()"),
        "if (CONFIG::air && a) {@;b()}"
    );
    assert_eq!(probed("while (true) { a() }"), "while (true) { @;a() }");
    assert_eq!(
        probed("if (a || b) c()"),
        "if (branch(,((@,a) || (@,b)))) c()"
    );
    assert_eq!(
        probed("x.(a && b); function g(c = A || B) {}"),
        "x.(a && b); function g(c = A || B) {@;}"
    );
}

#[test]
fn a_break_that_is_ignored_still_keeps_its_loop_from_counting_as_finished() {
    let code = probed("for (a in b) {\nc()\nif (a) break // covlens: ignore\n}");
    assert!(
        code.contains("\nif (a) {__covlens=true;break} //"),
        "{code}"
    );
}

#[test]
fn layout_and_comments_are_no_change_and_markup_is_one() {
    let tree = |extension, source: &str| ActionScript.syntax(extension, source.as_bytes()).unwrap();
    let laid_out = CLASS
        .replace("= 1\n", "=1; // one\n")
        .replace("    ", "\t")
        .replace('\n', "\r\n");
    assert!(tree("as", CLASS).means_same_as(&tree("as", &laid_out)));
    assert!(!tree("as", CLASS).means_same_as(&tree("as", &CLASS.replace("it's", "its"))));
    let is_same_with = |from, to| {
        tree("mxml", COMPONENT).means_same_as(&tree("mxml", &COMPONENT.replace(from, to)))
    };
    assert!(is_same_with("never", "ever") && is_same_with("\n  ", "\r\n"));
    assert!(!is_same_with("label", "title") && !is_same_with("true", "false"));
}

#[test]
fn what_holds_beyond_its_own_line_shows_in_the_tree() {
    let function = |text: &str| {
        let source = format!("function f() {{ if (a) {{ {text} }} }}");
        ActionScript
            .syntax("as", source.as_bytes())
            .unwrap()
            .nodes
            .remove(0)
    };
    for text in [
        "for (var k:int;;) b()",
        "for each (var k in b) b()",
        "include 'k.as'",
    ] {
        assert_ne!(
            function(text).blocks[0].bindings,
            function("b()").blocks[0].bindings
        );
    }
    assert_ne!(
        function("/** @royaleignorecoercion A */").whole,
        function("").whole
    );
}

#[test]
fn an_attribute_of_nothing_is_refused() {
    assert!(instrumented("as", "class A { private\n 1 }").is_err());
    assert!(instrumented("as", "class A { C::X { override } function f() {} }").is_ok());
    assert!(instrumented("as", "function f() { dynamic\n .go() }").is_ok());
}

#[test]
fn deep_nesting_is_refused() {
    let refuse = || {
        for (extension, opening) in [("as", "("), ("as", "{"), ("as", "a=b?"), ("mxml", "<a>")] {
            let source = opening.repeat(MAX_NESTING * 100);
            assert!(
                instrumented(extension, &source)
                    .err()
                    .unwrap()
                    .reason
                    .contains("nested")
            );
        }
    };
    let thread = std::thread::Builder::new().stack_size(crate::STACK_BYTES);
    thread.spawn(refuse).unwrap().join().unwrap();
}

#[test]
fn damaged_sources_are_refused_or_give_code_that_still_parses() {
    for (extension, source) in [("as", CLASS), ("mxml", COMPONENT)] {
        covlens_fuzz::try_damaged(source.as_bytes(), 4000, |text| {
            let Ok(Instrumented { outline, code }) =
                ActionScript.instrument(extension, text, Mode::Plain)
            else {
                return false;
            };
            assert!(outline.is_consistent());
            assert!(
                ActionScript.syntax(extension, text).is_some()
                    && ActionScript.tokens(extension, text).is_ok()
            );
            let code = code
                .into_iter()
                .skip_while(|&it| it != b'\n')
                .filter(|&it| it != 0);
            assert!(read(extension, &Vec::from_iter(code)).is_ok());
            true
        });
    }
}

#[test]
fn short_circuits_and_handlers_add_to_the_complexity() {
    for (body, forks) in [
        ("if (a && (b || c)) g()", 3),
        ("a ||= b", 1),
        ("const a = b ? c : d", 1),
        ("try { g() } catch (e:A) {} catch (e:B) {} finally {}", 2),
    ] {
        let outline = instrumented("as", &format!("function f(){{{body}}}"))
            .unwrap()
            .outline;
        assert_eq!(outline.functions[0].forks, forks, "{body}");
    }
}
