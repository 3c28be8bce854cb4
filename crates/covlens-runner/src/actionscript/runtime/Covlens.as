package
{
    /**
     * What probes and tests call. It uses only the language's own classes, and finds its host's at
     * run time, so that one text compiles for Flash, AIR and Royale. Members of the host are named
     * in brackets, which keeps Royale's release build from renaming them. Royale's class `Language` may not be
     * loaded yet, so nothing here may need it: no method as a value, and no conversion.
     */
    public final class Covlens
    {
        /** For each slot, whether its hit is noted. Neither has a value that code would have to set. */
        private static var seen:*;
        private static var outlet:*;

        /** The destination of the bindings that are probes. */
        public static function get unused():*
        {
            return 0;
        }

        public static function set unused(value:*):void
        {
        }

        /** The hits from now on belong to this test. */
        public static function beginTest(name:String):void
        {
            start();
            outlet.beginTest(name);
        }

        /** The outcome is passed, failed, error, skipped or expected-failure. */
        public static function endTest(outcome:String = "passed", message:String = ""):void
        {
            start();
            outlet.endTest(outcome, message);
        }

        /** Writes the hits that are still in memory. */
        public static function flush():void
        {
            start();
            outlet.flush();
        }

        /** Give it flash.utils.getDefinitionByName, and it has a timer, AIR's exit and a network. */
        public static function useFlash(findDefinition:Function):void
        {
            start();
            outlet.useFlash(findDefinition);
        }

        public static function hit(slot:int):void
        {
            if (seen === undefined)
                start();
            if (!seen[slot])
            {
                seen[slot] = 1;
                outlet.add(slot);
            }
        }

        /** The slot for false follows that for true. */
        public static function branch(slot:int, test:*):Boolean
        {
            hit(test ? slot : slot + 1);
            return test ? true : false;
        }

        private static function start():void
        {
            if (seen === undefined)
            {
                outlet = new CovlensOutlet(new CovlensHost());
                seen = outlet.seen;
            }
        }
    }
}
