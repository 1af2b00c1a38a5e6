//! Turns the TOML tables under `data/` into forms that load several times faster at run time.

#[path = "src/handbook/words.rs"]
#[expect(dead_code, reason = "only indexing is done here")]
mod words;

use serde_json::Value;
use std::{env, error::Error, fs, path::Path};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data");
    let mut hazards = read_folder("data/hazards")?;
    for rule in hazards.iter_mut().filter_map(|file| file["rule"].as_array_mut()).flatten() {
        let rule = rule.as_object_mut().ok_or("a rule is a table")?;
        rule.retain(|key, _| key != "flags" && key != "passes");
    }
    write("hazards", &hazards.into())?;
    index_handbook()?;
    for table in ["lexicon", "secrets"] {
        write(table, &read(Path::new(&format!("data/{table}.toml")))?)?;
    }
    Ok(())
}

/// Each task as its phrasings' signatures and its JSON, so that a lookup reads only the tasks that may fit.
fn index_handbook() -> Result<()> {
    let lexicon = words::Lexicon::new(serde_json::from_value(read(Path::new("data/lexicon.toml"))?)?);
    let mut rows = String::new();
    for task in read_folder("data/handbook")?.iter().filter_map(|file| file["task"].as_array()).flatten() {
        let phrasings: Vec<String> = serde_json::from_value(task["ask"].clone())?;
        let signatures: Vec<_> = phrasings.iter().map(|phrasing| words::signature(&lexicon.tokens(phrasing))).collect();
        rows += &format!("(&{signatures:?}, {:?}),\n", task.to_string());
    }
    Ok(fs::write(format!("{}/handbook.rs", env::var("OUT_DIR")?), format!("[{rows}]"))?)
}

fn read(path: &Path) -> Result<Value> {
    toml_edit::de::from_str(&fs::read_to_string(path)?).map_err(|error| format!("{}: {error}", path.display()).into())
}

fn read_folder(folder: &str) -> Result<Vec<Value>> {
    let mut paths: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    paths.iter().map(|path| read(path)).collect()
}

fn write(name: &str, table: &Value) -> Result<()> {
    Ok(fs::write(format!("{}/{name}.json", env::var("OUT_DIR")?), table.to_string())?)
}
