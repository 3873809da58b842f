//! The generic constructions.

use aead::consts::U16;
use mrae::dct::{Ctrt, GenericDct};
use mrae::mem_modes::{Blake2bPermutation, Mro, Opp};
use mrae::primitives::{Brw, DeoxysBc256, DeoxysBc384, Parallel, Simpira, Skinny256, Skinny384};
use mrae::zmac::{Zae, Zmac};

use super::{Contestant, adapters};

/// The generic construction over our own primitives that gives the bytes of a named type.
pub fn like(name: &str) -> Option<Contestant> {
    use aead::KeyInit;
    fn of<A: aead::AeadInOut + KeyInit + 'static>() -> Contestant {
        adapters::cipher("generic", A::new)
    }
    Some(match name {
        "zmac-deoxys256" => adapters::mac("generic", <Zmac<Parallel<DeoxysBc256>> as KeyInit>::new),
        "zmac-skinny256" => adapters::mac("generic", <Zmac<Parallel<Skinny256>> as KeyInit>::new),
        "zae-deoxys256" => of::<Zae<Parallel<DeoxysBc256>>>(),
        "zae-deoxys384" => of::<Zae<Parallel<DeoxysBc384>>>(),
        "zae-skinny256" => of::<Zae<Parallel<Skinny256>>>(),
        "zae-skinny384" => of::<Zae<Parallel<Skinny384>>>(),
        "dct" => of::<GenericDct<Brw, Simpira, Ctrt<Parallel<DeoxysBc256>>, U16>>(),
        "opp4" => of::<Opp<Blake2bPermutation<4>>>(),
        "mro6" => of::<Mro<Blake2bPermutation<6>>>(),
        _ => return None,
    })
}
