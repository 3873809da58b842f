//! Where the data comes from.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Output, descriptors, input_name, unless_dash};
use crate::failure::{About, Result};

pub struct Input {
    pub file: File,
    pub name: String,
}

fn open(path: &Path) -> io::Result<File> {
    let Some(path) = unless_dash(path) else { return descriptors::stdin() };
    descriptors::inherited(path)?.map_or_else(|| File::open(path), Ok)
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let name = input_name(path);
        let file = open(path).about(&name)?;
        // Reading nothing shows a folder or a closed stream before any output is written.
        (&file).read(&mut []).about(&name)?;
        descriptors::widen_pipe(&file);
        Ok(Self { file, name })
    }

    /// How many bytes are still to be read, if it is a regular file.
    pub fn remaining(&self) -> Option<u64> {
        let info = self.file.metadata().ok().filter(|info| info.is_file())?;
        Some(info.len().saturating_sub((&self.file).stream_position().ok()?))
    }

    /// It shows only if standard error is a terminal, and the output does not go to one.
    pub fn progress_bar(&self, output: &Output) -> ProgressBar {
        let (bar, template) = match self.remaining() {
            _ if output.is_terminal() => return ProgressBar::hidden(),
            Some(len) => {
                (ProgressBar::new(len), "{wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}")
            }
            None => (ProgressBar::no_length(), "{spinner} {bytes} {bytes_per_sec}"),
        };
        let style = ProgressStyle::with_template(template).expect("a valid template");
        bar.with_style(style).with_finish(ProgressFinish::AndClear)
    }
}
