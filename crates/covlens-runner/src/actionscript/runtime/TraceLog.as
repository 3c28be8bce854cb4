
/** Writes to the trace log. trace_log.rs has the format. */
class CovlensOutlet
{
    private static const SLOTS_IN_CHUNK:int = 500;
    private static const LONGEST_TEXT:int = 2000;

    public var seen:Array = [];

    private var host:CovlensHost;
    private var prefix:String;
    private var serial:int = 0;
    private var unwritten:Array = [];
    /** A test has to see these again. */
    private var reached:Array = [];
    private var isInTest:Boolean = false;
    private var testStart:Number = 0;
    private var isHolding:Boolean = false;
    private var hasExited:Boolean = false;

    public function CovlensOutlet(given:CovlensHost)
    {
        host = given;
        // Not at random, since that would take a number from a seeded sequence.
        prefix = "__covlens__ COVLENS_MIRROR " + new Date().getTime().toString(36);
        if (host.script && host.script["process"])
            prefix += "-" + host.script["process"]["pid"];
        host.atExit(function(event:* = null):void { exit(); });
    }

    public function useFlash(findDefinition:Function):void
    {
        host.useFlash(findDefinition);
    }

    public function add(slot:int):void
    {
        unwritten.push(slot);
        reached.push(slot);
        if (hasExited || unwritten.length >= SLOTS_IN_CHUNK)
            flush();
        else if (!isHolding && !isInTest)
            hold();
    }

    /** Without a timer there is no later chance that is sure to come. */
    private function hold():void
    {
        isHolding = host.later(function():void { flush(); }, 0);
        if (isHolding)
            write("hold");
        else
            flush();
    }

    public function flush():void
    {
        if (unwritten.length > 0)
            write("hits " + unwritten.join(","));
        unwritten = [];
        isHolding = false;
    }

    public function beginTest(name:String):void
    {
        forget();
        write("begin " + encoded(name));
        isInTest = true;
        testStart = new Date().getTime();
    }

    public function endTest(outcome:String, message:String):void
    {
        forget();
        var milliseconds:Number = Math.max(0, new Date().getTime() - testStart) || 0;
        write("end " + encoded(outcome) + " " + milliseconds + " " + encoded(message));
        isInTest = false;
    }

    private function forget():void
    {
        flush();
        for (var index:int = 0; index < reached.length; index++)
            seen[reached[index]] = 0;
        reached = [];
    }

    /** The program's own hooks may come after ours. */
    private function exit():void
    {
        hasExited = true;
        flush();
    }

    private function write(message:String):void
    {
        host.log(prefix + " " + serial++ + " " + message + " ;");
    }

    /** Unlike `encodeURIComponent`, it takes half a surrogate pair. */
    private function encoded(text:String):String
    {
        var digits:String = "x";
        for (var index:int = 0; text && index < text.length && index < LONGEST_TEXT; index++)
            digits += (0x10000 + text.charCodeAt(index)).toString(16).substring(1);
        return digits;
    }
}
