//! `mrae inspect`.

use mrae::stream::{HEADER_LEN, Options, SlotInfo, Slots};
use serde_json::{Value, json};

use crate::args::Inspect;
use crate::discretion::FileArg;
use crate::failure::{About, Result};
use crate::files::{Input, check_distinct, print};

pub fn inspect(args: &Inspect) -> Result<()> {
    check_distinct(&[], &args.input, &FileArg::stdout())?;
    let input = Input::open(&args.input)?;
    let (slots, header) = Slots::read(&mut &input.file).about(&input.name)?;
    let slots = Vec::from_iter(slots.list());
    let options = Options::from_header(&header).about(&input.name)?;
    let len = input
        .remaining()
        .and_then(|len| options.unverified_plaintext_len(HEADER_LEN as u64 + len).ok());

    let (algorithm, chunk_len) = (options.chosen_algorithm(), options.chunk_len());
    let text = if args.json {
        let slots = Value::from_iter(slots.into_iter().map(slot_json));
        let all = json!({ "verified": false, "algorithm": algorithm.name(), "chunk_bytes": chunk_len, "plaintext_bytes": len, "slots": slots });
        format!("{all:#}\n")
    } else {
        let parties = Vec::from_iter(slots.iter().map(SlotInfo::to_string)).join(", ");
        let parties = if slots.is_empty() { "its own key; it has no key slots" } else { &parties };
        let len = len
            .map_or("unknown, since this is a pipe or is cut".into(), |len| format!("{len} bytes"));
        format!(
            "All of this is unverified: anyone can change it, and only decrypting shows that.\n\
             opens with: {parties}\n\
             algorithm:  {algorithm}\n\
             chunks:     {chunk_len} bytes\n\
             plaintext:  {len}\n"
        )
    };
    print(text.as_bytes())
}

fn slot_json(slot: SlotInfo) -> Value {
    match slot {
        SlotInfo::Keyring(id) => json!({ "kind": "keyring", "key_id": id }),
        SlotInfo::PublicKey(id) => json!({ "kind": "public_key", "key_id": id }),
        SlotInfo::Passphrase => json!({ "kind": "passphrase" }),
        SlotInfo::Service => json!({ "kind": "service" }),
        _ => json!({ "kind": "unknown" }),
    }
}
