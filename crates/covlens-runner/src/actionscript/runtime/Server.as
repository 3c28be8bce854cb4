
/** Reports to the server: in JavaScript through the npm package's reporter, and else by URLLoader. */
class CovlensOutlet
{
    public var seen:* = [];

    private var host:CovlensHost;
    private var server:String = COVLENS_SERVER;
    private var token:String = COVLENS_TOKEN;
    private var hasReporter:Boolean = false;
    /** The slots that the server has not acknowledged, and since when they came. */
    private var owed:Array = [];
    private var owedSince:Number = 0;
    /** The one that is sending. Without a reference to it, Flash may collect it. */
    private var loader:*;

    public function CovlensOutlet(given:CovlensHost)
    {
        host = given;
        host.atExit(function(event:* = null):void { flush(); });
        if (host.script)
            startReporter(host.script);
    }

    private function startReporter(scope:*):void
    {
        try
        {
            scope["eval"](COVLENS_REPORTER);
        }
        catch (forbidden:*)
        {
            host.log("covlens: this page forbids eval, so its hits are not reported");
            return;
        }
        var Bytes:* = scope["Uint8Array"];
        seen = new Bytes(COVLENS_SLOT_COUNT);
        var entry:Object = {"server": server, "token": token, "firstSlot": 0, "hits": seen};
        scope[scope["Symbol"]["for"]("covlens")]["files"][token + " actionscript"] = entry;
        hasReporter = true;
    }

    public function useFlash(findDefinition:Function):void
    {
        if (host.findDefinition == null)
        {
            host.useFlash(findDefinition);
            tick();
        }
    }

    public function add(slot:int):void
    {
        if (hasReporter)
            return;
        if (owed.length == 0)
            owedSince = new Date().getTime();
        owed.push(slot);
    }

    /** Test cases are started and stopped on the server. */
    public function beginTest(name:String):void
    {
    }

    public function endTest(outcome:String, message:String):void
    {
    }

    private function tick():void
    {
        flush();
        host.later(function():void { tick(); }, 500);
    }

    public function flush():void
    {
        if (loader || owed.length == 0 || host.findDefinition == null)
            return;
        var slots:Array = owed;
        var since:Number = owedSince;
        owed = [];
        for each (var slot:int in slots)
            seen[slot] = 0;
        post(report(slots, since), function(event:*):void
        {
            loader = null;
            if (event["type"] != "complete")
                oweAgain(slots, since);
        });
    }

    private function oweAgain(slots:Array, since:Number):void
    {
        owedSince = since;
        for each (var slot:int in slots)
        {
            if (!seen[slot])
                owed.push(slot);
            seen[slot] = 1;
        }
    }

    /** Players before 11 have no class for JSON. */
    private function report(slots:Array, since:Number):String
    {
        slots["sort"](function(first:int, second:int):int { return first - second; });
        var gaps:Array = [];
        for (var index:int = 0; index < slots.length; index++)
            gaps.push(slots[index] - (index > 0 ? slots[index - 1] : 0));
        var now:Number = new Date().getTime();
        var slice:String = '{"from":' + since + ',"to":' + now + ',"gaps":[' + gaps.join(",") + "]}";
        return '{"sent":' + now + ',"slices":[' + slice + "]}";
    }

    private function post(body:String, onEnd:Function):void
    {
        var Request:* = host.findDefinition("flash.net.URLRequest");
        var Loader:* = host.findDefinition("flash.net.URLLoader");
        var request:* = new Request(server + "/api/v1/hits?token=" + token);
        request["method"] = "POST";
        request["contentType"] = "text/plain";
        request["data"] = body;
        loader = new Loader();
        for each (var type:String in ["complete", "ioError", "securityError"])
            loader["addEventListener"](type, onEnd);
        try
        {
            loader["load"](request);
        }
        catch (refusedBySandbox:*)
        {
            onEnd({"type": "securityError"});
        }
    }
}
