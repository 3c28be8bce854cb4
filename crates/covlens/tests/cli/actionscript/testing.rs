use super::*;
use crate::diff::replace;

const CART: &str = "\
package shop {
    public class Cart {
        public static const EMPTY:Cart = Carts.make([]);
        public var prices:Array;
        public function get sum():Number {
            var sum:Number = 0;
            for each (var price:Number in prices) sum += price;
            return sum;
        }
        public function discount():Number {
            if (sum > 100)
                return sum / 5;
            return 0;
        }
    }
}
";

const CARTS: &str = "\
package shop {
    public class Carts {
        public static function make(prices:Array):Cart {
            var cart:Cart = new Cart();
            cart.prices = prices;
            return cart;
        }
    }
}
";

const TESTS: &str = "\
package {
    import shop.*;
    public class AllTests {
        public function AllTests() {
            check('sums', function():Boolean { return Carts.make([1, 2]).sum == 3; });
            check('small ; \"é\" ' + String.fromCharCode(0xd83d), function():Boolean { return Carts.make([5]).discount() == 0; });
            check('large', function():Boolean { return Carts.make([200]).discount() == 20; });
            trace('done');
            if (process.env['DIE']) {
                Carts.make([]);
                process['kill'](process.pid, 'SIGKILL');
            }
            process['on']('exit', function():void { Cart.EMPTY.discount(); });
        }
        private function check(name:String, body:Function):void {
            Covlens.beginTest(name);
            Covlens.endTest(body() ? 'passed' : 'failed', 'wrong\\nresult');
        }
    }
}
";

fn selected(project: &Project) -> Vec<String> {
    project.tests("affected").into_keys().collect()
}

#[test]
fn marked_tests_serve_suspects_and_affected() {
    let (cart, small) = ("src/shop/Cart.as", "small ; \"é\" \u{fffd}");
    let project = Project::with(&[
        (cart, CART),
        ("src/shop/Carts.as", CARTS),
        ("test/AllTests.as", TESTS),
    ]);
    mirror(
        &project,
        "asnodec -debug=true -js-output=. -source-path+=src test/AllTests.as",
    );
    let log = project.plain(MIRRORED_PROGRAM).exits(0).stdout;
    import(&project, &log).exits(0);
    assert_eq!(
        project.outcomes(),
        ["large failed", &format!("{small} passed"), "sums passed"]
    );
    assert_eq!(project.tests("tests")["large"]["message"], "wrong\nresult");
    assert_eq!(project.tests_at(&format!("{cart}:11")), ["large", small]);
    let first = &project.json("suspects")["suspects"][0];
    assert_eq!(
        (&first["line"], &first["function"]),
        (&12.into(), &"shop:Cart/discount".into())
    );

    // A test that failed always runs again.
    replace(&project, cart, "sum / 5", "sum / 10 // a tenth\n");
    assert_eq!(selected(&project), ["large"]);
    replace(&project, cart, "prices:Array;", "prices:Array = [0];");
    assert_eq!(selected(&project), ["large", small, "sums"]);
    project.write(cart, CART);

    // With no timer and no exit hook, nothing may wait for later.
    project.write("../flash.cjs", AS_IN_FLASH);
    let dying = |flags: &str| {
        let line = format!("env DIE=1 node {flags} ../mirror/bin/js-debug/index.js");
        import(&project, &project.plain(&line).stdout).exits(0);
        project.json("report")["complete"].clone()
    };
    assert_eq!([dying(""), dying("-r ../flash.cjs")], [false, true]);
}

#[test]
fn commands_that_cannot_work_say_so() {
    let project = Project::with(&[("src/shop/Cart.as", CART)]);
    project.covlens("run -- true").says("covlens instrument");
    project.covlens("instrument --out ../mirror").exits(0);
    project
        .covlens("import ../mirror")
        .exits(2)
        .says("trace log");
}

#[test]
fn copies_are_found_across_actionscript_and_mxml() {
    let members = CART
        .split_once("prices:Array;")
        .unwrap()
        .1
        .replace("\n    }\n}", "");
    let component = format!("<a><Script><![CDATA[{members}]]></Script></a>");
    let project = Project::with(&[
        ("shop/Cart.as", CART),
        ("View.mxml", &component.replace("price", "cost")),
    ]);
    let clones = &project.json("duplicates --min-lines 8")["clones"];
    assert_eq!(
        clones[0]["places"][1],
        serde_json::json!({ "path": "shop/Cart.as", "start": 5, "end": 14, "coverage": null })
    );
}
