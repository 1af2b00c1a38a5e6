use std::{collections::BTreeMap, fs, path::Path};

fn catalogue(language: &str) -> BTreeMap<String, String> {
    serde_json::from_slice(&fs::read(format!("../crates/core/data/strings/{language}.json")).unwrap()).unwrap()
}

fn captured(pattern: &str, text: &str) -> Vec<String> {
    let mut found: Vec<_> = fancy_regex::Regex::new(pattern)
        .unwrap()
        .captures_iter(text)
        .map(|groups| groups.unwrap()[1].to_owned())
        .collect();
    found.sort();
    found.dedup();
    found
}

#[test]
fn both_languages_have_the_same_keys_and_values_to_fill() {
    let shape = |language| {
        catalogue(language).into_iter().map(|(key, text)| (key, captured(r"\{(\w+)\}", &text))).collect::<Vec<_>>()
    };
    assert_eq!(shape("en"), shape("zh"));
}

#[test]
fn every_key_that_the_source_names_exists() {
    let files = ["../crates", "../src-tauri/src"]
        .iter()
        .flat_map(walkdir::WalkDir::new)
        .flatten()
        .map(walkdir::DirEntry::into_path);
    let source: String = files
        .filter(|path| path.extension().is_some_and(|ending| ending == "rs"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let source: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let causes = fs::read_to_string(Path::new("../crates/core/src/backend/failure.rs")).unwrap();
    let kebab = |name: &str| {
        name.chars()
            .flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase()))
            .skip(1)
            .collect::<String>()
    };
    let mut keys = captured(r#"say!\(\s*[\w.()]+,\s*"([^"]+)""#, &source);
    keys.extend(captured(r#"notice!\(\s*[\w.()]+,\s*"([^"]+)""#, &source).iter().map(|code| format!("notice.{code}")));
    keys.extend(captured(r"(?m)^    ([A-Z]\w+),$", &causes).iter().map(|cause| format!("failure.{}", kebab(cause))));
    let known = catalogue("en");
    assert!(keys.len() > 100);
    assert_eq!(keys.iter().filter(|key| !known.contains_key(*key)).collect::<Vec<_>>(), [""; 0]);
}
