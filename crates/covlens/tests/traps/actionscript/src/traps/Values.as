// Must preserve: the values and types of operands, conversions, bound methods, and patterns.
package traps {
    public class Values {
        private var label:String = "own";

        private function describe():String { return label; }

        public static function run():void {
            var own:Values = new Values(), none:Values = null, half:Number = 2.5;
            var whole:int = half > 2 ? half : 0;
            var rounded:int = half || 1;
            var text:String = own.label && none as String;
            var flag:Boolean = half && "text";
            var unsigned:uint = none ? 1 : -half;
            var bound:Function = null || own.describe;
            var chosen:Function = none ? null : own.describe;
            trace("values", whole, rounded, text, flag, unsigned, bound(), chosen());
            trace((none || own).label, none?.label, none ?? "default", (0, half) ? "comma" : "");
            var grid:Vector.<Vector.<int>>=new <Vector.<int>>[new <int>[1, 2]];
            var anything:*=grid[0][1] >> 1;
            trace(anything, anything is int && !(anything is String), half / 2 / 1, /[/"]+/g.test("a/"));
            var calls:int = 0;
            var next:Function = function():int { return ++calls; };
            while (next() < 3 && calls) calls += 0;
            anything ||= next();
            trace(calls, anything, (function(...rest):int { return rest.length; })(1, 2));
        }
    }
}
