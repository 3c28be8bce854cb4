private var fromFile:String = "included";

private function included():String {
    return fromFile;
}
