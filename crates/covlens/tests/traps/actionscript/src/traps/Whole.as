package traps {
    [Bindable]
    public class Whole {
        public var amount:int = 1;
        public const FIXED:int = 3;
    }
}
