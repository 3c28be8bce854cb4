use covlens_formats::WrittenFormat;

use crate::trip::*;

#[test]
fn cobertura_keeps_lines_branches_and_functions() {
    for_each_trip(WrittenFormat::Cobertura, have_the_same_figures);
}
