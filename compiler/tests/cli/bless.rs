//! `smallpearl verify --bless`

use crate::support::{Folder, program};
use crate::verify::{CARET, MESSAGE, annotated, as_saved, faulty};
use std::fs;

/// Blesses `before`, which must give `after`, pass, and stay so when it is blessed again.
#[track_caller]
fn blesses(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) {
    let folder = Folder::new();
    folder.write("t.prl", &before).smallpearl("verify t.prl").is(1);
    assert_eq!(fs::read(folder.path("t.prl")).unwrap(), before.as_ref(), "changed unasked");
    folder.smallpearl("verify --bless t.prl").is(0).shows("+++ t.prl (blessed)").shows("1 file blessed");
    folder.smallpearl("verify --bless t.prl").prints("1 passed, 0 failed\n");
    assert_eq!(fs::read(folder.path("t.prl")).unwrap(), after.as_ref(), "{}", folder.read("t.prl"));
}

#[test]
fn annotations_are_added_moved_and_reworded() {
    blesses(faulty(""), annotated());
    blesses(faulty("/*$ clean */\n"), annotated());
    blesses(annotated().replace(" ^", "^"), annotated());
    blesses(annotated().replace("type FLOAT", "type CHAR"), annotated());
    let by_code = annotated().replace(MESSAGE, "error[invalid-initial-value]");
    blesses(by_code.replace(" ^", "^"), by_code);
}

#[test]
fn no_other_byte_changes() {
    as_saved(&faulty("")).into_iter().zip(as_saved(&annotated())).for_each(|(old, new)| blesses(old, new));
    let kept = format!("/*$ col=18  \n{}  \n*/\n", MESSAGE.replace("error:", "ERROR :"));
    blesses(faulty(&format!("{CARET}\nnote: stale\n*/\n{kept}")), faulty(&kept));
}

#[test]
fn a_file_whose_last_annotation_goes_is_marked_as_clean() {
    blesses(annotated().replace("1.2", "1"), format!("/*$ clean */\n{}", faulty("").replace("1.2", "1")));
}

#[test]
fn messages_at_the_edges_of_a_file_get_annotations() {
    let missing = "MODULE(m);\nMODEND";
    blesses(missing, format!("{missing}\n/*$   ^\nerror: missing `;` after `MODEND`\n*/\n"));
    blesses("/*$ clean */\n", "/*$ line+=1 col=1\nerror: this file is empty: it holds no module\n*/\n");
}

#[test]
fn the_output_of_a_program_is_stated() {
    let source = program("PUT 'a', 100 TO out BY A, F(1);");
    let stderr = "t.prl:9: task start ended by FixedValueSignal (1408): 100 does not fit `F(1)`";
    let stated = format!("/*$ stdout\na\n\\ no line end\n*/\n/*$ stderr\n{stderr}\n*/\n/*$ status 4 */\n");
    blesses(format!("{source}/*$ stdout\nb\n*/\n"), source + &stated);
}

#[test]
fn what_cannot_be_mended_is_left_alone() {
    let folder = Folder::new();
    let unfit = program("PUT '*/' TO out BY A, SKIP;") + "/*$ run */\n";
    for (text, status) in
        [(faulty("/*$ ^\n"), 1), (faulty("/*$ clean */\n/*$ known-failure soon */\n"), 0), (unfit, 1)]
    {
        folder.write("t.prl", &text).smallpearl("verify --bless t.prl").is(status);
        assert_eq!(folder.read("t.prl"), text);
    }
}
