// Must preserve: code that runs while classes load, before the main class, and what stays constant.
package traps {
    public class LoadOrder {
        public static const FIRST:LoadOrder = new LoadOrder("first");
        public static const LIMIT:int = 5 * 2;
        private static const DOUBLE:int = twice(LIMIT);
        private static var table:Object = {answer: twice(21)};

        private var name:String;

        public function LoadOrder(name:String) {
            this.name = name || "none";
        }

        private static function twice(value:int = LIMIT):int {
            return value * 2;
        }

        public static function run():void {
            trace("order", FIRST.name, DOUBLE, table.answer, twice());
            if (CONFIG::debug) trace("debug")
            CONFIG::debug {
                trace("in a block");
            }
            CONFIG::never {
                thisIsNotDefined();
            }
            trace(variant(), CONFIG::never && FIRST);
        }

        CONFIG::debug
        private static function variant():String { return "for debugging" }

        CONFIG::never
        private static function variant():String { return "for release" }
    }
}
