//! Asking on the terminal for a line that is not shown.

#[cfg(unix)]
mod modes;
#[cfg(unix)]
mod unix;

#[cfg(unix)]
pub use unix::Prompt;

#[cfg(not(unix))]
pub struct Prompt;

#[cfg(not(unix))]
impl Prompt {
    pub fn open() -> std::io::Result<Self> {
        Ok(Self)
    }

    pub fn ask(&mut self, question: &str) -> std::io::Result<zeroize::Zeroizing<Vec<u8>>> {
        let line = passterm::prompt_password_tty(Some(question)).map_err(std::io::Error::other)?;
        Ok(line.into_bytes().into())
    }
}
