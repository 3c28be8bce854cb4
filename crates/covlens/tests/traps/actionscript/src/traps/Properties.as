// Must preserve: when a bindable property tells of a change, and how its object looks from outside.
package traps {
    public class Properties {
        [Bindable] public var title:String = "first";

        [Bindable]
        public var items:Vector.<int> = new <int>[1];

        [Bindable] public var untouched:int;

        [Bindable(event="own")] public var manual:int = 1;

        [Bindable] private var owner:String = "whole";

        public function ownerOfWhole():String { return owner; }

        public static function run():void {
            var events:Array = [];
            var note:Function = function(event:*):void {
                events.push(event.propertyName + ":" + event.oldValue + ">" + event.newValue);
            };
            var own:Properties = new Properties(), whole:Whole = new Whole();
            Object(own).addEventListener("valueChange", note);
            Object(whole).addEventListener("valueChange", note);
            own.title = "second";
            own.title = "second";
            own.manual++;
            whole.amount += 2.5;
            var keys:Array = Object.keys(own).filter(function(it:String, ...rest):Boolean {
                return it.indexOf("title") >= 0;
            });
            trace("properties", events.join(), own.title, own.items.length, whole.amount, keys.join());
            trace(new Part().owners());
        }
    }
}
