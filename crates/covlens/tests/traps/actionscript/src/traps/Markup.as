// Must preserve: literals of XML, and the names within a filter.
package traps {
    public class Markup {
        public static function build(price:int):XML {
            var list:XML = <list>
                <!-- it's a comment -->
                <item id="1" price={price > 1 ? price : 0}>it's / a "text" {price}</item>
                <item id="2" price="9"><![CDATA[ <not> a { tag ]]></item>
            </list>;
            var cheap:XMLList = list..item.(@price < 5 && @id == "1");
            return cheap.length() && list.*.length() < 3 ? cheap[0] : <none/>;
        }

        public static function run():void {
            trace("markup", build is Function);
        }
    }
}
