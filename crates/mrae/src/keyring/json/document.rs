//! Taking JSON apart without copying any of it.
//!
//! `serde_json` quotes an unexpected string or field name in its errors, and does not wipe them. In a
//! keyset either may be a key. So it only ever finds the borders of values here, and we look inside.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use zeroize::Zeroizing;

use crate::keyring::{Error, check_count, check_len};

/// `None` for a field that is absent or `null`.
pub(super) type Field<'a> = Option<&'a RawValue>;

/// Text that is valid JSON.
pub(super) struct Document<'a> {
    text: &'a str,
    pub(super) root: &'a RawValue,
}

impl<'a> Document<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Error> {
        check_len(text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        let root = serde_json::from_str(text).map_err(|error| Error::JsonSyntax {
            line: error.line(),
            column: error.column().max(1),
        })?;
        Ok(Self { text, root })
    }

    /// The fields of an object that has no others. Each has a name in camel case and in snake case.
    pub(super) fn object<const N: usize>(
        &self,
        value: &'a RawValue,
        names: [[&str; 2]; N],
    ) -> Result<[Field<'a>; N], Error> {
        let (fields, stray) = self.pick(value, names)?;
        stray.map_or(Ok(fields), |name| Err(self.misplaced(name)))
    }

    /// These fields of an object, and the first other or repeated name.
    pub(super) fn pick<const N: usize>(
        &self,
        value: &'a RawValue,
        names: [[&str; 2]; N],
    ) -> Result<([Field<'a>; N], Field<'a>), Error> {
        let picked =
            value.get().starts_with('{').then(|| value.deserialize_map(Picker(names)).ok());
        picked.flatten().ok_or_else(|| self.misplaced(value))
    }

    /// The items of an array of keys, which are counted before they take any memory.
    pub(super) fn keys(&self, field: Field<'a>) -> Result<Vec<&'a RawValue>, Error> {
        let Some(value) = field else { return Ok(Vec::new()) };
        if !value.get().starts_with('[') {
            return Err(self.misplaced(value));
        }
        let counted: Vec<IgnoredAny> =
            serde_json::from_str(value.get()).map_err(|_| self.misplaced(value))?;
        check_count(counted.len())?;
        serde_json::from_str(value.get()).map_err(|_| self.misplaced(value))
    }

    fn misplaced(&self, value: &RawValue) -> Error {
        let before = &self.text[..value.get().as_ptr().addr() - self.text.as_ptr().addr()];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        Error::JsonField { line: before.split('\n').count(), column: before.len() - line_start + 1 }
    }
}

struct Picker<'n, const N: usize>([[&'n str; 2]; N]);

impl<'a, const N: usize> Visitor<'a> for Picker<'_, N> {
    type Value = ([Field<'a>; N], Field<'a>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let (mut found, mut stray) = ([None; N], None);
        while let Some((name, value)) = map.next_entry::<&RawValue, Field<'a>>()? {
            let known = string(name)
                .and_then(|text| self.0.iter().position(|names| names.contains(&text.as_str())));
            match known {
                Some(index) if found[index].is_none() => found[index] = Some(value),
                _ => stray = stray.or(Some(name)),
            }
        }
        Ok((found.map(Option::flatten), stray))
    }
}

/// Some writers escape `/`, `+` or `=`. `serde_json` would then copy the whole string into a buffer
/// that it does not wipe, so it gets only the escapes.
pub(super) fn string(value: &RawValue) -> Option<Zeroizing<String>> {
    let mut rest = value.get().strip_prefix('"')?.strip_suffix('"')?;
    let mut text = Zeroizing::new(String::with_capacity(rest.len()));
    while let Some(start) = rest.find('\\') {
        text.push_str(&rest[..start]);
        rest = &rest[start..];
        // A character beyond 16 bits is two escapes of 6 bytes, which only decode together.
        let decode =
            |len| Some((len, serde_json::from_str(&format!("\"{}\"", rest.get(..len)?)).ok()?));
        let (len, character) = [2, 6, 12].into_iter().find_map(decode)?;
        text.push(character);
        rest = &rest[len..];
    }
    text.push_str(rest);
    Some(text)
}
