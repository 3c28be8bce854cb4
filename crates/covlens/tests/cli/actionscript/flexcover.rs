use super::*;

const METADATA: &str = "\
shop:Cart/private:total@2;/build/src/shop/Cart.as
shop:Cart/private:total@+2.5
shop:Cart/private:total@3
shop:Cart/private:total@4
";

fn project() -> Project {
    Project::with(&[
        ("src/shop/Cart.as", "1\n2\n3\n4\n5\n"),
        ("shop.cvm", METADATA),
    ])
}

#[test]
fn both_forms_of_log_are_read_against_their_metadata() {
    let project = project();
    let logs = [
        "[SWF] a.swf\r\n__coverage__ shop:Cart/total@2 4\r\n__coverage__shop:Cart/private:total@3 1\r\n",
        "started\ncoverage:  shop:Cart/total 2\ncoverage:  shop:Cart/total 3\ncoverage: is on\n",
    ];
    for log in logs {
        project.write("flashlog.txt", log);
        project.covlens("import flashlog.txt shop.cvm").exits(0);
        assert_eq!(project.lines("src/shop/Cart.as", "covered"), [2, 3]);
        assert_eq!(project.lines("src/shop/Cart.as", "missed"), [4]);
    }
}

#[test]
fn keys_without_metadata_are_not_passed_over_in_silence() {
    let project = project();
    project.write("a.log", "__coverage__ Other/run@9 1\n");
    project.covlens("import a.log").exits(2).says(".cvm files");
    project
        .covlens("import shop.cvm a.log")
        .exits(2)
        .says("another build");
    project.write(
        "a.log",
        "__coverage__ Other/run@9 1\n__coverage__ shop:Cart/total@2 1\n",
    );
    project
        .covlens("import shop.cvm a.log")
        .exits(0)
        .says("1 of its keys");
}
