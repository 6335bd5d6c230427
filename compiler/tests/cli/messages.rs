//! The formats of messages, the options about warnings, and `explain`.

use crate::support::{Folder, SMALLPEARL, program};
use crate::verify::faulty;
use serde_json::{Value, json};

/// A program in which an included file has a slip and a name that is declared twice.
fn with_include() -> Folder {
    let folder = Folder::new();
    folder.write("m.prl", "MODULE(m);\nPROBLEM;\nDCL n FIXED;\n#INCLUDE 'my part.inc'\nMODEND;\n");
    folder.write("my part.inc", "DCL k FIXED\n\tDCL n FLOAT;\n");
    folder
}

#[test]
fn the_short_format_has_a_line_for_each_part() {
    let expected = "\
my part.inc:1:12: error: missing `;` after this declaration
m.prl:4:1: note: in the file that is included here
my part.inc:1:12: help: add `;`
my part.inc:2:6: error: `n` is declared twice
m.prl:4:1: note: in the file that is included here
m.prl:3:5: note: first declared here
";
    assert_eq!(with_include().smallpearl("check m.prl --message-format=short").is(1).stderr, expected);
}

#[test]
fn the_human_format_shows_the_lines() {
    with_include()
        .smallpearl("check m.prl")
        .says("error[duplicate-name]: `n` is declared twice\n  ┌─ my part.inc:2:6\n")
        .says("2 │         DCL n FLOAT;\n  │             ^\n")
        .says("3 │ DCL n FIXED;\n  │     - first declared here\n")
        .says("= included from m.prl:4:1")
        .says("= help: add `;`");
}

#[test]
fn the_human_format_shows_any_line_safely() {
    let folder = Folder::new();
    folder.write("m.prl", b"MODULE(m);\rPROBLEM;\r/* \xE4 \x1B[2J */ DCL n FIXED INIT(x);\rMODEND;");
    let outcome = folder.smallpearl("check m.prl");
    outcome.says("m.prl:3:31").says("/* ä \u{FFFD}[2J */").says(&format!("│ {:>31}\n", '^'));
    folder.write("m.prl", faulty("").replace("DCL", &format!("{}DCL", " ".repeat(100_000))));
    assert!(folder.smallpearl("check m.prl").says("m.prl:3:100018").says("INIT(1.2)").stderr.len() < 1000);
}

#[test]
fn colour_follows_the_environment() {
    let folder = with_include();
    let is_coloured = |variables: &[&str]| {
        let mut command = folder.command(SMALLPEARL);
        command
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .envs(variables.iter().map(|name| (name, "1")));
        command.args(["check", "m.prl"]).output().unwrap().stderr.contains(&0x1B)
    };
    assert!(
        !is_coloured(&[])
            && is_coloured(&["CLICOLOR_FORCE"])
            && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"])
    );
}

#[test]
fn json_has_an_object_a_line() {
    let stdout = with_include().smallpearl("check m.prl --message-format=json").stdout;
    let objects: Vec<Value> = stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let place = json!({ "file": "my part.inc", "line": 1, "column": 12, "end_line": 1, "end_column": 12 });
    assert_eq!(objects[0]["helps"][0]["edits"], json!([{ "location": place, "replacement": ";" }]));
    assert_eq!(objects[1]["code"], "duplicate-name");
    assert_eq!(objects[1]["notes"][0]["location"]["line"], 3);
}

#[test]
fn sarif_has_rules_results_and_fixes() {
    let run = |folder: &Folder| {
        let log: Value =
            serde_json::from_str(&folder.smallpearl("check m.prl --message-format=sarif").stdout).unwrap();
        assert_eq!(log["version"], "2.1.0");
        log["runs"][0].clone()
    };
    let faulty = run(&with_include());
    let result = &faulty["results"][0];
    assert_eq!(faulty["tool"]["driver"]["rules"][0]["id"], result["ruleId"]);
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20part.inc");
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"], ";");
    assert_eq!(run(Folder::new().write("m.prl", program(";")))["results"], json!([]));
}

#[test]
fn sarif_has_what_github_demands() {
    let folder = Folder::new();
    folder.write("m.prl", "MODULE(m); PROBLEM; MODEND;");
    for command in ["build", "check -DMAX=1"] {
        let stdout = folder.smallpearl(&format!("{command} m.prl --message-format=sarif")).stdout;
        let run = &serde_json::from_str::<Value>(&stdout).unwrap()["runs"][0];
        let location = &run["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(
            (&location["artifactLocation"]["uri"], &location["region"]["startLine"]),
            (&json!("m.prl"), &json!(1))
        );
        assert!(
            run["tool"]["driver"]["rules"][0]["shortDescription"]["text"].as_str().unwrap().ends_with('.')
        );
    }
}

#[test]
fn warnings_can_be_errors_or_allowed_but_errors_stay() {
    let folder = Folder::new();
    folder.write("m.prl", program("unused: ;")).write("bad.prl", faulty(""));
    folder.smallpearl("check m.prl").is(0).says("warning[unused-label]");
    folder.smallpearl("check m.prl -Werror").is(1).says("error[unused-label]");
    assert_eq!(folder.smallpearl("check m.prl -Werror --allow unused-label").is(0).stderr, "");
    assert_eq!(folder.smallpearl("check m.prl -Wno-unused-label").is(0).stderr, "");
    folder.smallpearl("check m.prl --allow unused-lable").is(2).says("did you mean `unused-label`?");
    folder.smallpearl("check bad.prl --allow invalid-initial-value").is(1);
}

#[test]
fn past_the_limit_warnings_give_way_to_errors() {
    let labels: String = (0..1500).map(|number| format!("l{number}: ;\n")).collect();
    let outcome = Folder::new()
        .write("m.prl", program(&(labels + "n := 1;")))
        .smallpearl("check m.prl --message-format=short");
    outcome.is(1).says("no declaration of `n`").says("501 more messages left out");
    assert_eq!(outcome.stderr.matches(": warning: ").count(), 999);
}

#[test]
fn no_help_line_stands_twice() {
    let folder = Folder::new();
    folder.write("m.prl", program("IF 1 = 1 AND 2 = 2 THEN ; FIN;"));
    let stdout = folder.smallpearl("check m.prl --message-format=json").stdout;
    let helps = &serde_json::from_str::<Value>(&stdout).unwrap()["helps"];
    assert!(helps[1].is_null() && helps[0]["edits"][1].is_object(), "{helps}");
}

#[test]
fn explain_shows_one_code_or_lists_all() {
    let folder = Folder::new();
    folder.smallpearl("explain undeclared-name").is(0).shows("Wrong:").shows("    levle := 0;");
    folder.smallpearl("explain").is(0).shows("    undeclared-name\n");
    folder.smallpearl("explain undeclared-nme").is(2).says("did you mean `undeclared-name`?");
}
