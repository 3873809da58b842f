//! A key in hex digits, and what a key file has instead if it is neither that nor a keyset.

use zeroize::Zeroizing;

/// White space may stand anywhere, as where `xxd -p` breaks its lines. The error tells what is wrong,
/// and quotes nothing.
pub fn parse(text: &str) -> Result<Zeroizing<Vec<u8>>, String> {
    let mut digits = Zeroizing::new(String::with_capacity(text.len()));
    digits.extend(text.split_whitespace());
    let key = base16ct::mixed::decode_vec(&*digits).ok().map(Zeroizing::new);
    key.filter(|key| !key.is_empty()).ok_or_else(|| fault_of(text, &digits))
}

/// What stands around a key or a keyset that was copied from a web page or a script.
pub fn wrapping_of(text: &str) -> Option<String> {
    text.lines().map(str::trim_start).zip(1..).find_map(|(line, number)| {
        let starts_with = |marks: &[&str]| marks.iter().any(|mark| line.starts_with(mark));
        if starts_with(&["```", "~~~"]) {
            Some(format!("line {number} is a Markdown fence; remove the fences"))
        } else if starts_with(&["#", "//", "/*", ";", "<!--"])
            || line.contains(" #")
            || line.contains(" //")
        {
            Some(format!("line {number} has a comment, which a key file cannot have; remove it"))
        } else {
            None
        }
    })
}

fn fault_of(text: &str, digits: &str) -> String {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/-_".contains(c);
    let cause = if digits.is_empty() {
        "it is empty; `mrae key new` makes a keyring"
    } else if let Some(wrapping) = wrapping_of(text) {
        return wrapping;
    } else if digits.starts_with("0x") || digits.starts_with("0X") {
        "it starts with 0x; keep only the hex digits"
    } else if digits.starts_with(['"', '\'', '`']) {
        "it is in quotes; remove them"
    } else if digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        "it has an odd number of hex digits, so one is lost or extra"
    } else if digits.bytes().all(|byte| byte.is_ascii_hexdigit() || b":,-".contains(&byte)) {
        "its hex digits have separators between them; keep only the digits"
    } else if digits.ends_with('=') && digits.trim_end_matches('=').chars().all(is_base64) {
        "it looks like base64, and a key must be in hex digits; `base64 -d | xxd -p` converts it"
    } else if digits.contains('{') {
        "it has other text before the JSON; remove that"
    } else {
        "it is neither a JSON keyset nor a key in hex digits; `mrae key new` makes a keyring"
    };
    cause.into()
}
