// One program runs all traps, since a compiler takes seconds to start.
package {
    import traps.*;

    public class Main {
        public function Main() {
            LoadOrder.run();
            Semicolons.run();
            Values.run();
            new Members(2).run();
            Properties.run();
            Markup.run();
        }
    }
}
