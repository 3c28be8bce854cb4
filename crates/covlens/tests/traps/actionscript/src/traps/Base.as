package traps {
    public class Base {
        protected static var log:Array = [];

        public function Base(size:String) {
            step(size);
        }

        protected static function step(name:String):String {
            log.push(name);
            return name;
        }

        protected function kind():String { return "base"; }
    }
}
