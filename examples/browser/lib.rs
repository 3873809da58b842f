//! A key for JavaScript, which seals messages and whole files. `index.html` uses it.

use mrae::{Algorithm, Cipher, stream};
use wasm_bindgen::prelude::*;

const CONTEXT: &[u8] = b"example page";

/// Two random keys, since each key is for one job.
#[wasm_bindgen]
pub struct Vault {
    messages: Cipher,
    files: [u8; 32],
}

#[wasm_bindgen]
impl Vault {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        let messages = Cipher::new(Algorithm::Aes256GcmSiv, &mrae::generate_key::<32>()?)?;
        Ok(Self { messages, files: mrae::generate_key()? })
    }

    pub fn seal(&self, message: &[u8]) -> Result<Vec<u8>, JsError> {
        Ok(self.messages.seal(CONTEXT, message)?)
    }

    pub fn open(&self, sealed: &[u8]) -> Result<Vec<u8>, JsError> {
        Ok(self.messages.open(CONTEXT, sealed)?)
    }

    #[wasm_bindgen(js_name = encryptFile)]
    pub fn encrypt_file(&self, file: &[u8]) -> Result<Vec<u8>, JsError> {
        Ok(stream::encrypt(&self.files, CONTEXT, file)?)
    }

    #[wasm_bindgen(js_name = decryptFile)]
    pub fn decrypt_file(&self, encrypted: &[u8]) -> Result<Vec<u8>, JsError> {
        Ok(stream::decrypt(&self.files, CONTEXT, encrypted)?)
    }
}

#[wasm_bindgen]
pub fn backend() -> String {
    mrae::Backend::detect().to_string()
}
