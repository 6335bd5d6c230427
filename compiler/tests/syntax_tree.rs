//! What the tree holds for the traps of the lexical rules, the ranks of the operators and the preprocessor.

mod syntax_support;

use frontend::limits;
use frontend::syntax::ast::*;
use frontend::syntax::{FileReader, MacroOption, ParseOptions};
use std::path::Path;
use syntax_support::{Parsed, in_task, parse};

/// The expression with every operation in parentheses and every literal decoded.
fn grouped(expr: &Expr) -> String {
    let list = |items: &[Expr]| items.iter().map(grouped).collect::<Vec<_>>().join(", ");
    match &expr.kind {
        ExprKind::Literal(Literal::Fixed { value, precision: None }) => value.to_string(),
        ExprKind::Literal(Literal::Char(bytes)) => format!("\"{}\"", bytes.escape_ascii()),
        ExprKind::Literal(Literal::Bit { bits, length }) => format!("{bits:x}/{length}"),
        ExprKind::Literal(literal) => format!("{literal:?}"),
        ExprKind::Name(name) => name.text.to_string(),
        ExprKind::Parenthesized(inner) => grouped(inner),
        ExprKind::Monadic { operator, operand } => format!("({operator} {})", grouped(operand)),
        ExprKind::Dyadic { operator, left, right, .. } => {
            format!("({} {operator} {})", grouped(left), grouped(right))
        }
        ExprKind::Apply { base, arguments } => format!("{}[{}]", grouped(base), list(arguments)),
        ExprKind::Slice { array, first, last, .. } => {
            format!("{}[{}..{}]", grouped(array), grouped(first), grouped(last))
        }
        ExprKind::Selection(selection) => format!("{}<{:?}>", grouped(&selection.base), selection.offset),
        ExprKind::Try(names) => format!("TRY[{}]", list(names)),
        other => format!("{other:?}"),
    }
}

fn body(parsed: &Parsed) -> &Body {
    assert_eq!(parsed.summary(), [""; 0]);
    let Declaration::Routine(task) = &parsed.modules[0].problem[0] else { panic!("no task") };
    &task.body
}

/// The values of the task's assignments.
fn values(parsed: &Parsed) -> Vec<String> {
    let value = |statement: &Statement| match &statement.kind {
        StatementKind::Assign { value, .. } => grouped(value),
        other => panic!("{other:?}"),
    };
    body(parsed).statements.iter().map(value).collect()
}

fn plain(text: impl Into<Vec<u8>>) -> Parsed {
    parse(text, &ParseOptions::default())
}

#[test]
fn expressions_are_grouped_and_literals_decoded() {
    for (written, expected) in [
        ("a / b * c - d - e", "((((a / b) * c) - d) - e)"),
        ("a ** b ** c FIT d", "((a ** (b ** c)) FIT d)"),
        ("a OR b EXOR c AND d EQ e LT f", "((a OR b) EXOR (c AND (d == (e < f))))"),
        ("-2 ** 2", "(- (2 ** 2))"),
        ("-32768 FIT s", "((- 32768) FIT s)"),
        ("-a FIT s * -b", "((- (a FIT s)) * (- b))"),
        ("x ** -1 + ABS -x", "((x ** (- 1)) + (ABS (- x)))"),
        ("SIN(x) ** 2", "((SIN x) ** 2)"),
        ("NOT a == b", "((NOT a) == b)"),
        ("2 UPB a - UPB a", "((2 UPB a) - (UPB a))"),
        ("f(TRY a, b, 1)", "f[TRY[a, b], 1]"),
        ("a(1:2)", "a[1..2]"),
        ("a(1 : 2 : 3)", "a[Clock(3723000000)]"),
        ("25:61:0.0000005", "Clock(7260000001)"),
        ("0:0:1.5E1", "Clock(15000000)"),
        ("1HRS 2MIN 2.3000009SEC", "Duration(3722300000)"),
        ("0101B + 5 (31)", "(5 + Fixed { value: 5, precision: Some(31) })"),
        ("1EQ 1", "(1 == 1)"),
        ("1.E3(52)", "Float { digits: \"1.E3\", precision: Some(52) }"),
        ("'07'B3", "1c00000000000000/6"),
        ("'ok'\\0D 0A\\'' >< ''\\09\\''", "(\"ok\\r\\n\" CAT \"\\t\")"),
        ("'it''s !'\\\n\\'ä'", "\"it\\'s !\\xc3\\xa4\""),
        ("(/* a /* nested */ comment */ 1)", "1"),
        (
            "s.CHAR(i * 2 : i * 2 + 3) CAT s.CHAR(i : j) CAT x3.BIT(i:i)",
            "((s<Some(3)> CAT s<None>) CAT x3<Some(0)>)",
        ),
    ] {
        assert_eq!(values(&plain(in_task(&format!("v := {written};")))), [expected], "{written}");
    }
}

#[test]
fn fit_takes_the_rest_of_a_constant() {
    let parsed = plain(in_task("DCL v FIXED INIT(2 * -n FIT 3 + 4);"));
    let Declaration::Object(object) = &body(&parsed).declarations[0] else { panic!("no object") };
    assert_eq!(grouped(&object.init.as_ref().unwrap()[0]), "(2 * ((- n) FIT (3 + 4)))");
}

#[test]
fn b_is_a_format_in_a_list_and_by_is_a_word() {
    let parsed = plain(in_task("CONVERT v FROM '1'BY 10B(3), 1B4;"));
    let StatementKind::Transfer(transfer) = &body(&parsed).statements[0].kind else { panic!("no transfer") };
    assert_eq!(grouped(&transfer.partner), "\"1\"");
    let factors: Vec<_> =
        transfer.entries.iter().map(|entry| grouped(entry.factor.as_ref().unwrap())).collect();
    assert_eq!(factors, ["10", "1"]);
    assert!(matches!(&transfer.entries[0].kind, EntryKind::Format(Format::B, width) if width.len() == 1));
}

#[test]
fn format_is_a_keyword_only_in_a_declaration() {
    let parsed = plain(in_task("DCL FORMAT(2) FIXED; f: FORMAT(F(3)); l: FORMAT(1) := 7;"));
    assert!(matches!(body(&parsed).declarations[1], Declaration::Format(_)));
    assert_eq!(values(&parsed), ["7"]);
}

#[test]
fn files_as_people_save_them_read_alike() {
    let clean = in_task("v := 1; ! note\n#DEFINE n 2\nv := n;");
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\u{a0}"),
    ];
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(values(&plain(bytes)), ["1", "2"]);
    }
    let latin1: Vec<u8> = in_task("v := 'ä';").chars().map(|it| it as u8).collect();
    assert_eq!(values(&plain(latin1)), ["\"\\xe4\""]);
}

#[test]
fn mistakes_of_the_text_are_reported_where_they_stand() {
    for (text, expected) in [
        ("v := '';", "2:6 invalid-literal"),
        ("v := '12'B;", "2:6 invalid-literal"),
        ("v := 'ab'B4;", "2:6 invalid-literal"),
        ("v := '11111111111111111'B4;", "2:6 invalid-literal"),
        ("v := 'a'\\0\\'';", "2:6 invalid-literal"),
        ("v := 9223372036854775808;", "2:6 invalid-literal"),
        ("v := 1(64);", "2:6 invalid-literal"),
        ("v := 1.0(30);", "2:6 invalid-literal"),
        ("v := 9999999999 HRS;", "2:6 invalid-literal"),
        ("v := 1 MIN 1E1 SEC;", "2:12 invalid-literal"),
        ("v := 1 MIN 60 SEC;", "2:6 unusual-duration"),
        ("/* a /* b */ v := 1;", "2:1 unbalanced-comment"),
        ("v := 1; # it's", "2:9 ignored-line"),
        ("#PRAGMA once", "2:1 invalid-directive"),
        ("#ERROR don't", "2:1 directive-message"),
        ("#UNDEF n", "2:1 unknown-macro"),
        ("#INCLUDE nowhere.inc", "2:10 include-failed"),
        ("#FIN", "2:1 unbalanced-group"),
        ("#IF 1", "2:1 unbalanced-group"),
        ("#IF 0\n#ELSE\n#ELSE\n#FIN", "4:1 unbalanced-group"),
        ("#IF n\n#FIN", "2:5 unknown-macro"),
        ("#DEFINE n = 1 // 0\nv := n;", "2:15 directive-arithmetic"),
        ("END; MODEND; it's over", "2:14 trailing-text"),
    ] {
        assert_eq!(plain(in_task(text)).summary(), [expected], "{text}");
    }
    assert_eq!(plain("! nothing\n").summary(), ["1:1 not-a-program"]);
    assert_eq!(plain(&b"\x7fELF\x02\x01\0\0\n\xff"[..]).summary(), ["1:1 not-a-program"]);
}

#[test]
fn a_file_may_hold_several_modules() {
    let parsed = plain("MODULE(a); MODEND;\nMODULE b; PROBLEM;\nMODULE(c); SYSTEM; MODEND;");
    assert_eq!(
        parsed.modules.iter().map(|it| &*it.name.as_ref().unwrap().text).collect::<Vec<_>>(),
        ["a", "b", "c"]
    );
    assert_eq!(parsed.summary(), ["2:19 missing-closer"]);
}

fn with_files(files: &'static [(&str, &str)]) -> ParseOptions {
    let reader = FileReader::new(move |path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
    });
    ParseOptions { reader, include_folders: vec!["lib".into()], ..ParseOptions::default() }
}

#[test]
fn directives_choose_include_and_replace() {
    let mut options =
        with_files(&[("lib/a.inc", "v := 1;"), ("src/a.inc", "v := 2;"), ("src/b c.inc", "v := n;")]);
    let define = |text: &str| MacroOption::Define(text.into());
    options.macros = vec![define("gone"), define("size=3"), MacroOption::Undefine("gone".into())];
    let text = "#INCLUDE a.inc; v := size;
        #DEFINE n = 1 - size * 2
        #INCLUDE 'b c.inc' ! twice
        #DEFINE n n + size
        #INCLUDE 'b c.inc'
        #IFDEF gone
            #BAD 'open
            #IF 1 // 0
            #FIN
        #ELSE IF size > 2
            v := 'size';
        #ELSE;
            v := 0;
        #ENDIF";
    assert_eq!(values(&parse(in_task(text), &options)), ["1", "3", "(- 5)", "(n + 3)", "\"size\""]);
}

#[test]
fn a_circle_of_includes_is_reported_with_its_chain() {
    let parsed =
        parse(in_task("#INCLUDE a"), &with_files(&[("src/a", "#INCLUDE b"), ("src/b", "\n#INCLUDE a")]));
    assert_eq!(parsed.summary(), ["2:10 include-failed"]);
    assert_eq!(parsed.sources.include_chain(parsed.messages[0].span.unwrap().file).count(), 2);
    assert!(parsed.modules[0].has_holes);
}

#[test]
fn programs_pass_up_to_the_limits_and_are_refused_beyond() {
    let sum = |n: usize| format!("v := 1{};", " + 1".repeat(n));
    let parentheses = |n: usize| format!("v := {}1{};", "(".repeat(n), ")".repeat(n));
    let blocks = |n: usize| format!("{};{}", "IF b THEN\n".repeat(n - 1), "FIN;\n".repeat(n - 1));
    let macros =
        |n: usize| (1..n).map(|it| format!("#DEFINE m{it} m{}\n", it + 1)).collect::<String>() + "m1;";
    let test = move || {
        let shapes: [(&dyn Fn(usize) -> String, usize); 4] = [
            (&sum, limits::CHAINED_OPERATORS),
            (&parentheses, limits::NESTING),
            (&blocks, limits::NESTING),
            (&macros, limits::MACRO_DEPTH + 1),
        ];
        for (shape, limit) in shapes {
            assert_eq!(body(&plain(in_task(&shape(limit)))).statements.len(), 1);
            let summary = plain(in_task(&shape(limit + 1))).summary();
            assert!(matches!(&summary[..], [only] if only.ends_with("limit-exceeded")), "{summary:?}");
        }
    };
    std::thread::Builder::new().stack_size(512 << 20).spawn(test).unwrap().join().unwrap();
}
