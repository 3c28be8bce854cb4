// Must preserve: where semicolons are inferred, which `if` owns an `else`, and where jumps go.
package traps {
    public class Semicolons {
        private static var seen:Array = []

        private static function note(value:*):* {
            seen.push(value)
            return value
        }

        private static function pick(value:int):String {
            switch (value) {
                case 0:
                case 1: return "small"
                case 2: note("falls")
                case 3: { return "large" }
                default: return "other"
            }
        }

        private static function nothing():* {
            return
            note("never")
        }

        public static function run():void {
            var count:int = 0
            note(1) && note(0) || note(2)
            if (count) if (note("inner")) note("a"); else note("b")
            if (count) note("c")
            else if (!count) note("d")
            do count++; while (count < 3)
            while (note(count--)) ;
            outer: for each (var row:Array in [[1, 2], [3, 4], [5, 6]])
                for each (var cell:int in row)
                    if (cell == 2) continue outer
                    else if (cell == 4) break outer
                    else note(cell)
            for (var key:String in {only: 1}) if (key) break; else note("no key")
            for (var index:int = 0, step:int = 2; index < 5; index += step) note(pick(index))
            for (;;) { try { break } finally { note("finally") } }
            switch (count) { case 99: note("no match") }
            switch (note("subject")) { case note("first"): break; case note("subject"): note("hit") }
            trace("semicolons", seen.join(), nothing())
        }
    }
}
