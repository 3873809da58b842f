//! Keeps a keyring under a key of Vault's transit engine.
//!
//!     VAULT_ADDR=... VAULT_TOKEN=... cargo run -p mrae-examples --example vault -- KEY_NAME
//!
//! For an address with `https`, turn on one of the TLS features of `reqwest`.

use std::env;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use mrae::keyring::{KeyService, Keyring, ServiceError};
use mrae::stream::Party;
use reqwest::{Client, Response, StatusCode};
use serde_json::{Value, json};

/// A key of the type `aes256-gcm96`, which is Vault's default.
struct Transit {
    client: Client,
    address: String,
    token: String,
    key_name: String,
}

impl Transit {
    fn from_environment(key_name: &str) -> Result<Self> {
        let (address, token) = (
            env::var("VAULT_ADDR").context("VAULT_ADDR")?,
            env::var("VAULT_TOKEN").context("VAULT_TOKEN")?,
        );
        Ok(Self { client: Client::new(), address, token, key_name: key_name.into() })
    }

    async fn post(&self, path: &str, body: Value) -> reqwest::Result<Response> {
        let request = self.client.post(format!("{}/v1/transit/{path}", self.address));
        request.header("X-Vault-Token", &self.token).json(&body).send().await
    }
}

async fn field(response: Response, name: &str) -> Result<String, ServiceError> {
    let answer: Value = response.error_for_status()?.json().await?;
    Ok(answer["data"][name].as_str().ok_or("Vault's answer lacks a field")?.into())
}

impl KeyService for Transit {
    async fn encrypt(&self, associated_data: &[u8], key: &[u8]) -> Result<Vec<u8>, ServiceError> {
        let body = json!({ "plaintext": BASE64.encode(key), "associated_data": BASE64.encode(associated_data) });
        let response = self.post(&format!("encrypt/{}", self.key_name), body).await?;
        Ok(field(response, "ciphertext").await?.into())
    }

    async fn decrypt(
        &self,
        associated_data: &[u8],
        wrapped: &[u8],
    ) -> Result<Option<Vec<u8>>, ServiceError> {
        let body = json!({ "ciphertext": String::from_utf8_lossy(wrapped), "associated_data": BASE64.encode(associated_data) });
        let response = self.post(&format!("decrypt/{}", self.key_name), body).await?;
        // Vault's answer to a ciphertext that this key and this associated data do not open.
        if response.status() == StatusCode::BAD_REQUEST {
            return Ok(None);
        }
        Ok(Some(BASE64.decode(field(response, "plaintext").await?)?))
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    let vault = Transit::from_environment(&env::args().nth(1).context("usage: vault KEY_NAME")?)?;
    let parties = [Party::Service(&vault)];
    let stored = Keyring::generate()?.to_stored_async(&parties, b"tenant 7").await?;
    println!("{:?}", Keyring::from_stored_async(&stored, &parties, b"tenant 7").await?);
    Ok(())
}

#[cfg(test)]
mod tests;
