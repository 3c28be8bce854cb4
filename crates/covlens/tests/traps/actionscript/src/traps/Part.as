package traps {
    public class Part extends Properties {
        [Bindable] private var owner:String = "part";

        public function owners():String { return owner + " of " + ownerOfWhole(); }
    }
}
