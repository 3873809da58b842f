//! Batches whose values lie in one buffer.

use mrae::{Algorithm, Column, Error};

use crate::support::{bytes, cipher};

/// Values, with the buffer and the offsets that hold them. As in a slice of an Arrow array, there
/// are other bytes on both sides.
struct Laid {
    values: Vec<Vec<u8>>,
    bytes: Vec<u8>,
    offsets: Vec<i32>,
}

impl Laid {
    fn new(values: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let (values, mut offsets) = (Vec::from_iter(values), vec![3]);
        values
            .iter()
            .for_each(|value| offsets.push(offsets[offsets.len() - 1] + value.len() as i32));
        Self { bytes: [&b"abc"[..], &values.concat(), b"xyz"].concat(), values, offsets }
    }

    fn of_lengths(lens: impl IntoIterator<Item = usize>) -> Self {
        Self::new(lens.into_iter().map(|len| bytes(len.to_le_bytes(), len)))
    }

    fn column(&self) -> Column<'_> {
        Column::new(&self.bytes, &self.offsets).unwrap()
    }
}

#[test]
fn each_value_is_what_the_single_call_gives() {
    let (values, places) =
        (Laid::of_lengths((0..70).map(|i| 16 + i * i / 3)), Laid::of_lengths(0..70));
    for &algorithm in Algorithm::ALL.iter().filter(|each| each.nonce_len() > 0) {
        let cipher = cipher(algorithm);
        for aad in [b"shared".into(), places.column().into()] {
            let place = |index: usize| match aad {
                mrae::AssociatedData::Shared(bytes) => bytes,
                mrae::AssociatedData::Each(_) => &places.values[index],
            };
            let sealed = cipher.seal_column(aad.clone(), values.column()).unwrap();
            let opened = cipher.open_column(aad.clone(), sealed.as_column()).unwrap();
            for (index, item) in sealed.iter().enumerate() {
                let (nonce, rest) = item.split_at(algorithm.nonce_len());
                assert!(
                    cipher.encrypt(nonce, place(index), &values.values[index]).unwrap() == rest
                );
            }
            assert!(opened.as_bytes().unwrap() == values.values.concat(), "{algorithm}");
            assert!(
                opened.offsets().iter().map(|&at| at as i32 + 3).eq(values.offsets.iter().copied())
            );
        }
    }
}

#[test]
fn a_failed_value_has_no_bytes_and_cannot_pass_for_an_empty_one() {
    let (cipher, values) =
        (cipher(Algorithm::Aes256GcmSiv), Laid::of_lengths([5, 0, 700, 20, 900, 1]));
    let sealed = cipher.seal_column(b"", values.column()).unwrap();
    for forged in 0..sealed.len() {
        let mut items = Vec::from_iter(sealed.iter().map(<[u8]>::to_vec));
        items[forged][12] ^= 1;
        let opened = cipher.open_column(b"", Laid::new(items).column()).unwrap();
        let expected =
            (0..sealed.len()).map(|index| (index != forged).then_some(&values.values[index][..]));
        assert!(opened.iter().map(Result::ok).eq(expected));
        assert_eq!(opened.offsets()[forged], opened.offsets()[forged + 1]);
        assert_eq!(
            opened.as_bytes(),
            Err(Error::Item { index: forged, cause: Error::Authentication.into() })
        );
    }
}

#[test]
fn absent_values_keep_their_places_in_every_layout() {
    let laid = Laid::of_lengths((0..50).map(|i| i * i % 900));
    for bitmap in [[0; 7], [0xff; 7], [0b1011_0110, 0, 0xff, 1, 0x80, 0x55, 0x0f]] {
        let is_present = |index: usize| bitmap[(index + 3) / 8] >> ((index + 3) % 8) & 1 == 1;
        let values = Vec::from_iter((0..50).map(|i| is_present(i).then_some(&laid.values[i][..])));
        let listed = || Column::from_iter(values.iter().copied());
        let marked = laid.column().with_validity(&bitmap, 3).unwrap();
        let random = cipher(Algorithm::Aes256GcmSiv);
        for column in [listed(), marked] {
            let sealed = random.seal_column(listed(), column.clone()).unwrap();
            let singly = |(item, value): (Option<&[u8]>, &Option<&[u8]>)| {
                item.map(|item| random.open(value.unwrap(), item).unwrap()).as_deref() == *value
            };
            assert!(sealed.len() == 50 && sealed.values().zip(&values).all(singly));
            let nonces = std::collections::HashSet::<_>::from_iter(
                sealed.values().flatten().map(|item| &item[..12]),
            );
            assert_eq!(nonces.len(), values.iter().flatten().count());

            for opened in [
                random.open_column(listed(), sealed.as_column()).unwrap(),
                random.open_column(listed(), sealed.values().collect()).unwrap(),
            ] {
                assert!(opened.values().eq(values.iter().copied().map(Ok)));
                assert!(opened.iter().eq(values.iter().map(|value| value.ok_or(Error::Absent))));
                assert!(
                    opened.as_bytes().unwrap()
                        == Vec::from_iter(values.iter().flatten().copied()).concat()
                );
            }
        }
    }
}

#[test]
fn only_what_is_marked_is_absent() {
    let cipher = cipher(Algorithm::Aes256GcmSiv);
    let good = cipher.seal(b"", b"text").unwrap();
    let laid = Laid::new([good.clone(), vec![], good]);
    let opened =
        cipher.open_column(b"", laid.column().with_validity(&[0b110], 0).unwrap()).unwrap();
    assert!(opened.values().eq([Ok(None), Err(Error::Authentication), Ok(Some(&b"text"[..]))]));

    for first_bit in [6, usize::MAX] {
        assert_eq!(laid.column().with_validity(&[0], first_bit).unwrap_err(), Error::Bitmap);
    }
    let places = || Column::from_iter([Some("a"), None, Some("c")]);
    let unbound = Error::Item { index: 1, cause: Error::AbsentAssociatedData.into() };
    assert_eq!(cipher.seal_column(places(), laid.column()).unwrap_err(), unbound);
    assert_eq!(cipher.open_column(places(), laid.column()).unwrap_err(), unbound);
}

#[test]
fn a_set_bit_does_not_bring_an_absent_value_back() {
    let cipher = cipher(Algorithm::Aes256GcmSiv);
    let listed = Column::from_iter([None, Some("b"), Some("c")]);
    let sealed = cipher.seal_column(b"", listed.with_validity(&[0b111], 0).unwrap()).unwrap();
    let marked = sealed.as_column().with_validity(&[0b011], 0).unwrap();
    let opened = cipher.open_column(b"", marked).unwrap();
    assert!(opened.values().eq([Ok(None), Ok(Some(&b"b"[..])), Ok(None)]));

    let twice = Column::new(b"abc", &[0, 1, 2, 3]).unwrap().with_validity(&[0b1100], 1).unwrap();
    let sealed = cipher.seal_column(b"", twice.with_validity(&[0b011], 0).unwrap()).unwrap();
    assert!(sealed.values().map(|value| value.is_some()).eq([false, true, false]));
}

#[test]
fn bad_offsets_are_named() {
    let cases: [(&[i32], usize); 5] =
        [(&[], 0), (&[-1, 2], 0), (&[0, 3, 2], 2), (&[0, 5], 1), (&[5], 0)];
    for (offsets, position) in cases {
        let large = Vec::from_iter(offsets.iter().map(|&offset| i64::from(offset)));
        assert_eq!(Column::new(b"four", offsets).unwrap_err(), Error::Offset(position));
        assert_eq!(Column::large(b"four", &large).unwrap_err(), Error::Offset(position));
    }
    assert_eq!(Column::large(b"four", &[0, 1 << 32]).unwrap_err(), Error::Offset(1));
}

#[test]
fn columns_may_be_empty_and_must_have_one_length() {
    let (cipher, none, two) =
        (cipher(Algorithm::Aes256GcmSiv), Laid::new([]), Laid::of_lengths([1, 2]));
    let sealed = cipher.seal_column(none.column(), none.column()).unwrap();
    assert_eq!((sealed.as_bytes(), sealed.offsets()), (&[][..], &[0][..]));
    assert_eq!(cipher.open_column(b"", sealed.as_column()).unwrap().offsets(), [0]);
    let expected = Error::ColumnLength { values: 2, associated_data: 0 };
    assert_eq!(cipher.seal_column(none.column(), two.column()).unwrap_err(), expected);
    assert_eq!(cipher.open_column(none.column(), two.column()).unwrap_err(), expected);
    assert_eq!(format!("{:?}", two.column()), "Column { len: 2, .. }");
}

#[test]
#[cfg(feature = "keyring")]
fn keyrings_open_a_column_under_any_mix_of_keys() {
    use mrae::keyring::{DeterministicKeyring, KeyType, Keyring, Prefix};

    let (values, mut keyring) =
        (Laid::of_lengths((0..40).map(|i| i * i)), Keyring::generate().unwrap());
    let old = keyring.seal_column(b"place", values.column()).unwrap();
    let raw = keyring.import(KeyType::AesGcmSiv, Prefix::Raw, &[1; 32]).unwrap();
    keyring.make_primary(raw).unwrap();
    let new = keyring.seal_column(b"place", values.column()).unwrap();
    let mixed = Laid::new((0..40).map(|i| [&old, &new][i % 2].get(i).unwrap().to_vec()));
    let opened = keyring.open_column(b"place", mixed.column()).unwrap();
    assert!(opened.iter().map(Result::unwrap).eq(&values.values));
    assert!(opened.as_bytes().unwrap() == values.values.concat());

    let keyring = DeterministicKeyring::generate().unwrap();
    let encrypted = keyring.encrypt_column(values.column(), values.column()).unwrap();
    assert!(
        encrypted
            .iter()
            .eq(values.values.iter().map(|value| keyring.encrypt(value, value).unwrap()))
    );
    let decrypted = keyring.decrypt_column(values.column(), encrypted.as_column()).unwrap();
    assert!(decrypted.iter().map(Result::unwrap).eq(&values.values));
}
