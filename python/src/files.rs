//! Streams with key slots over Python's file objects. `source/mrae/_files.py` makes files of these.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

use mrae::stream::{Party, Reader, Writer};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::bytes::{Bytes, SecretText, detach_if_long};
use crate::errors::{invalid, unopened};
use crate::keyrings::Keyring;

/// A binary file object. Each call takes the GIL, so the cipher can work without it.
struct PythonFile(Py<PyAny>);

impl Read for PythonFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Python::attach(|py| {
            let bytes: Option<Bytes> =
                self.0.bind(py).call_method1("read", (buffer.len(),))?.extract()?;
            let bytes = bytes.ok_or(ErrorKind::WouldBlock)?;
            let start = buffer
                .get_mut(..bytes.len())
                .ok_or_else(|| io::Error::other("read gave too many bytes"))?;
            start.copy_from_slice(&bytes);
            Ok(bytes.len())
        })
    }
}

impl Seek for PythonFile {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let (offset, whence) = match target {
            SeekFrom::Start(position) => (i128::from(position), 0),
            SeekFrom::Current(offset) => (offset.into(), 1),
            SeekFrom::End(offset) => (offset.into(), 2),
        };
        Python::attach(|py| {
            self.0.bind(py).call_method1("seek", (offset, whence))?;
            Ok(self.0.bind(py).call_method0("tell")?.extract()?)
        })
    }
}

impl Write for PythonFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Python::attach(|py| {
            let file = self.0.bind(py);
            match file.call_method1("write", (bytes,))?.extract::<Option<usize>>()? {
                Some(len) if len > bytes.len() => {
                    Err(io::Error::other("write took more bytes than it was given"))
                }
                Some(len) => Ok(len),
                // From a raw file that means that nothing was written, and from a simple object that all was.
                None if file.is_instance(&py.import("io")?.getattr("RawIOBase")?)? => {
                    Err(ErrorKind::WouldBlock.into())
                }
                None => Ok(bytes.len()),
            }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Python::attach(|py| {
            self.0.bind(py).getattr_opt("flush")?.map(|flush| flush.call0()).transpose()?;
            Ok(())
        })
    }
}

/// Runs `start` without the GIL, since a passphrase takes long.
fn with_parties<T: Send>(
    py: Python<'_>,
    keyrings: &[Py<Keyring>],
    passphrase: Option<SecretText>,
    start: impl FnOnce(&[Party<'_>]) -> T + Send,
) -> T {
    let keyrings = Vec::from_iter(keyrings.iter().map(|keyring| keyring.get().0.get()));
    let mut parties = Vec::from_iter(keyrings.iter().map(|keyring| Party::Keyring(keyring)));
    parties.extend(passphrase.as_ref().map(|text| Party::Passphrase(&text.0)));
    py.detach(|| start(&parties))
}

#[pyclass(module = "mrae._mrae")]
pub struct StreamReader(Reader<PythonFile>);

#[pymethods]
impl StreamReader {
    #[new]
    fn new(
        py: Python<'_>,
        file: Py<PyAny>,
        keyrings: Vec<Py<Keyring>>,
        passphrase: Option<SecretText>,
        context: Bytes,
    ) -> PyResult<Self> {
        with_parties(py, &keyrings, passphrase, |parties| {
            Reader::with_slots(PythonFile(file), parties, &context)
        })
        .map(Self)
        .map_err(unopened)
    }

    /// At most `most` bytes and at most a chunk; none only at the end.
    fn read(&mut self, py: Python<'_>, most: usize) -> PyResult<Vec<u8>> {
        let mut bytes = vec![0; most.min(self.0.options().chunk_len())];
        let len = py.detach(|| self.0.read(&mut bytes)).map_err(unopened)?;
        bytes.truncate(len);
        Ok(bytes)
    }

    fn seek(&mut self, py: Python<'_>, offset: i64, whence: i32) -> PyResult<u64> {
        let target = match (whence, u64::try_from(offset)) {
            (0, Ok(position)) => SeekFrom::Start(position),
            (1, _) => SeekFrom::Current(offset),
            (2, _) => SeekFrom::End(offset),
            _ => return Err(PyValueError::new_err("a negative position, or an unknown whence")),
        };
        py.detach(|| self.0.seek(target)).map_err(unopened)
    }

    fn tell(&mut self) -> PyResult<u64> {
        self.0.stream_position().map_err(unopened)
    }
}

#[pyclass(module = "mrae._mrae")]
pub struct StreamWriter(Option<Writer<PythonFile>>);

fn finished() -> PyErr {
    invalid(mrae::stream::Error::Finished)
}

#[pymethods]
impl StreamWriter {
    #[new]
    fn new(
        py: Python<'_>,
        file: Py<PyAny>,
        keyrings: Vec<Py<Keyring>>,
        passphrase: Option<SecretText>,
        context: Bytes,
    ) -> PyResult<Self> {
        let writer = with_parties(py, &keyrings, passphrase, |parties| {
            Writer::with_slots(PythonFile(file), parties, &context)
        });
        Ok(Self(Some(writer.map_err(invalid)?)))
    }

    fn write(&mut self, py: Python<'_>, data: Bytes) -> PyResult<usize> {
        let writer = self.0.as_mut().ok_or_else(finished)?;
        detach_if_long(py, data.len(), || writer.write_all(&data))?;
        Ok(data.len())
    }

    /// It does nothing once the stream is finished or abandoned.
    fn flush(&mut self, py: Python<'_>) -> PyResult<()> {
        Ok(py.detach(|| self.0.as_mut().map_or(Ok(()), Writer::flush))?)
    }

    /// Writes the last chunk, without which the file does not open.
    fn finish(&mut self, py: Python<'_>) -> PyResult<()> {
        let writer = self.0.take().ok_or_else(finished)?;
        py.detach(|| writer.finish())?;
        Ok(())
    }

    fn abandon(&mut self) {
        self.0 = None;
    }
}
