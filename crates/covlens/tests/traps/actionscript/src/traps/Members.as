// Must preserve: the order of initial values and `super`, namespaces, accessors and included code.
package traps {
    use namespace secret;

    public class Members extends Base {
        private var steps:Array = [step("field")];
        private var stored:int

        [Deprecated(replacement="nothing")]
        public var old:int

        include "parts/members.as"

        public function Members(size:int) {
            super(size > 1 ? "large" : "small");
            step("constructor");
        }

        secret function hidden():String { return "hidden"; }

        public function get size():int { return stored; }
        public function set size(value:int):void { stored = value; }

        override protected function kind():String {
            return "members of " + super.kind();
        }

        public function run():void {
            size += 3;
            include "parts/statements.as";
            trace("members", log.join(), size, secret::hidden(), kind(), included(), new Helper().name);
        }
    }
}

class Helper {
    public var name:String;

    public function Helper() { name = "helper"; }
}
