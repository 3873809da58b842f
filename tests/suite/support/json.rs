//! Reading the files of known answers.

use serde_json::Value;

/// Parses a file of `vectors/`, which is embedded so that emulated machines need no files.
macro_rules! json {
    ($name:literal) => {
        serde_json::from_str::<serde_json::Value>(include_str!(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/vectors/",
            $name,
            ".json"
        )))
        .unwrap()
    };
}
pub(crate) use json;

pub fn unhex(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().expect("a string")).unwrap()
}

pub fn number(value: &Value) -> usize {
    value.as_u64().expect("a number") as usize
}

/// A list with something in it, so that a loop over it checks something.
pub fn list(value: &Value) -> &[Value] {
    let list = value.as_array().expect("a list");
    assert!(!list.is_empty());
    list
}
