//! Against a real Vault, which `scripts/check/services` starts.

use mrae::{Error, ErrorKind};

use super::*;

#[tokio::test]
async fn a_rotated_key_opens_and_a_refusal_differs_from_an_outage() -> Result<()> {
    let (vault, other) =
        (Transit::from_environment("first")?, Transit::from_environment("second")?);
    for name in ["first", "second"] {
        vault.post(&format!("keys/{name}"), json!({})).await?.error_for_status()?;
    }
    let keyring = Keyring::generate()?;
    let stored = keyring.to_stored_async(&[Party::Service(&vault)], b"north").await?;
    let load = async |service: &Transit, context: &[u8]| {
        let loaded = Keyring::from_stored_async(&stored, &[Party::Service(service)], context).await;
        loaded.map(|keyring| keyring.primary())
    };

    vault.post("keys/first/rotate", json!({})).await?.error_for_status()?;
    assert_eq!(load(&vault, b"north").await?, keyring.primary());
    for refused in [load(&vault, b"south").await, load(&other, b"north").await] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::KeyUnavailable);
    }

    let unserved = tokio::net::TcpSocket::new_v4()?;
    unserved.bind(([127, 0, 0, 1], 0).into())?;
    let down = Transit { address: format!("http://{}", unserved.local_addr()?), ..vault };
    assert!(matches!(load(&down, b"north").await, Err(Error::Service(_))));
    Ok(())
}
