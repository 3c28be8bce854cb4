
/** A plain call gives a function the global object. */
function covlensScope():*
{
    return this;
}

/** Where the program runs: in Node, in a page, or in Flash or AIR. */
class CovlensHost
{
    /** JavaScript's global object, or null. */
    public var script:*;
    /** Null until `useFlash`. */
    public var findDefinition:Function;

    private var setTimer:*;
    private var print:*;
    private var exitHook:Function;

    public function CovlensHost()
    {
        var outermost:* = covlensScope;
        var scope:* = outermost();
        if (scope && scope["setTimeout"] && scope["console"])
        {
            script = scope;
            // Taken now, before a test can replace them.
            setTimer = scope["setTimeout"];
            print = scope["console"]["log"];
        }
    }

    public function useFlash(finder:Function):void
    {
        if (findDefinition != null)
            return;
        findDefinition = finder;
        setTimer = finder("flash.utils.setTimeout");
        try
        {
            var application:* = finder("flash.desktop.NativeApplication")["nativeApplication"];
            application["addEventListener"]("exiting", exitHook);
        }
        catch (notInAir:*)
        {
        }
    }

    public function atExit(hook:Function):void
    {
        exitHook = hook;
        if (script && script["process"] && script["process"]["on"])
            script["process"]["on"]("exit", hook);
        else if (script && script["addEventListener"])
            script["addEventListener"]("pagehide", hook);
    }

    /** Returns false if there is no timer. None keeps Node alive. */
    public function later(work:Function, milliseconds:int):Boolean
    {
        var set:* = setTimer;
        if (!set)
            return false;
        var timer:* = set(work, milliseconds);
        if (typeof timer == "object" && timer["unref"])
            timer["unref"]();
        return true;
    }

    /** Royale's release build drops calls of `trace`. */
    public function log(line:String):void
    {
        if (script)
            print["call"](script["console"], "%s", line);
        else
            trace(line);
    }
}
