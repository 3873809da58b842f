//! `mrae encrypt`.

use crate::args::Encrypt;
use crate::failure::{About, Result};
use crate::pipeline::{self, BLOCK_LEN, Lengths};
use crate::secrets::Use;

pub fn encrypt(Encrypt { conversion: args, options }: &Encrypt) -> Result<()> {
    args.access.parties.check_count()?;
    let (input, output, holders) = args.begin(Use::Writing)?;
    args.target.check_takes_ciphertext(&output)?;

    let sealer = holders.start_file(args.access.context.as_bytes(), *options)?;
    output.write(sealer.header())?;

    let lengths = Lengths {
        input: BLOCK_LEN,
        output: BLOCK_LEN / options.chunk_len() * options.sealed_chunk_len(),
    };
    let tasks = sealer.into_pieces(BLOCK_LEN).about(&output.name)?.map(|piece| {
        move |plaintext: &[u8], buffer: &mut [u8]| match piece.seal(plaintext, buffer) {
            Ok(sealed) => (sealed.len(), Ok(())),
            Err(error) => (0, Err(error)),
        }
    });
    pipeline::run(input, &output, lengths, tasks)?;
    output.commit()
}
