use super::*;
use crate::dashboard::in_chromium::run_in_chromium;

const APPLICATION: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<js:Application xmlns:fx="http://ns.adobe.com/mxml/2009" xmlns:js="library://ns.apache.org/royale/basic">
  <fx:Script><![CDATA[
    [Bindable] public var count:int = 0;
    [Bindable] public var user:User = new User();
    private function add(step:int):void {
      if (step > 0 && count < 9) count += step;
    }
    private function reset():void {
      count = 0;
    }
  ]]></fx:Script>
  <js:beads><js:ApplicationDataBinding/></js:beads>
  <js:valuesImpl><js:SimpleCSSValuesImpl/></js:valuesImpl>
  <js:initialView>
    <js:View><js:beads><js:VerticalLayout/></js:beads>
      <js:TextButton id="more" text="add(1)" click="add(1);
        if (count > 1 && user) user = null"/>
      <js:TextButton text="reset()" click="reset()"/>
      <js:Label id="total" text="{count &gt; 1 ? 'many' : 'few'} \{kept\}"/>
      <js:Label id="who" text="{user.name}"/>
    </js:View>
  </js:initialView>
</js:Application>
"#;

#[test]
fn clicks_in_chromium_cover_the_lines_of_their_handlers() {
    let user = "package { [Bindable] public class User { public var name:String = 'guest'; } }";
    let project = Project::with(&[
        ("src/App.mxml", &APPLICATION.replace('\n', "\r\n")),
        ("src/User.as", user),
    ]);
    mirror(&project, "mxmlc -debug=true -targets=JSRoyale src/App.mxml");
    run_in_chromium(&project, "actionscript/clicks.cjs");

    project.covlens("import ../before.log").exits(0);
    assert_eq!(project.lines("src/App.mxml", "covered"), [4, 5, 20, 21]);
    project.covlens("import ../after.log").exits(0);
    assert_eq!(
        project.lines("src/App.mxml", "covered"),
        [4, 5, 7, 17, 18, 20, 21]
    );
    assert_eq!(project.lines("src/App.mxml", "missed"), [10, 19]);
    assert_eq!(
        functions(&project, "src/App.mxml", false),
        ["reset", "TextButton/click"]
    );
    assert!(functions(&project, "src/App.mxml", true).contains(&"more/click".to_owned()));
    assert_eq!(project.json("report")["complete"], true);
}
