//! The generated type and reference page.

use hazecast::models::{self, Declared, Field};
use hazecast::{forecast, search};

const HEADING: &str = "## Kinds and settings\n\n";

fn keep_current(name: &str, write: impl Fn(&str, &[Declared]) -> String) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    let stored = std::fs::read_to_string(&path).unwrap();
    let current = write(&stored, &[forecast::KINDS, &[search::STACK_KIND]].concat());
    if std::env::var_os("HAZECAST_UPDATE").is_some() {
        std::fs::write(path, current).unwrap();
    } else {
        assert!(stored == current, "{name} is out of date. Run: HAZECAST_UPDATE=1 cargo test --test models");
    }
}

#[test]
fn the_reference_page_is_current() {
    keep_current("docs/models.md", |page, extra| {
        format!("{}{HEADING}{}\n", page.split_once(HEADING).unwrap().0, models::reference(extra).trim_end())
    });
}

#[test]
fn the_type_is_current() {
    keep_current("src/bindings/model-spec.d.ts", |_, extra| models::typescript(extra, search::WRAPPERS));
}

#[test]
fn the_type_lists_extra_kinds_and_every_setting() {
    let fields = &[Field { name: "models", help: "What is stacked.", typescript: "ModelSpec[]" }];
    let shared = [Field { name: "name", help: "A label.", typescript: "string" }];
    let text = models::typescript(
        &[Declared { name: "pile", title: "Pile", summary: "A pile.", settings: &[], fields }],
        &shared,
    );
    assert!(text.contains("name?: string;\n} & (\n  | {\n      /** A pile. */\n      kind: \"pile\";\n"));
    for line in [
        "models?: ModelSpec[];",
        "weights?: \"uniform\" | \"distance\";",
        "@default [32] */\n      hidden?: number[];",
    ] {
        assert!(text.contains(line), "{line}");
    }
    assert_eq!(
        text.matches("?: ").count(),
        2 + models::kinds().map(|kind| kind.settings.len()).sum::<usize>()
    );
}
