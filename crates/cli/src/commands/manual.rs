//! `mrae completions` and `mrae man`, which both follow from the command line's definition.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use crate::args::Command;
use crate::failure::{About, Result};
use crate::files::print;

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "mrae", &mut script);
    print(&script)
}

pub fn man() -> Result<()> {
    let (mut command, mut page) = (Command::command().disable_help_subcommand(true), Vec::new());
    command.build();
    let man = Man::new(command.clone());
    let sections = [Man::render_title, Man::render_name_section, Man::render_synopsis_section];
    let rendered = sections.iter().try_for_each(|section| section(&man, &mut page));
    rendered.and_then(|()| describe(&command, &mut page)).about("the manual page")?;
    print(&page)
}

/// Adds a section for the command and for each below it, so that one page has them all.
fn describe(command: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    let (man, mut sections) = (Man::new(command.clone()), Vec::new());
    man.render_description_section(&mut sections)?;
    if !command.has_subcommands() {
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
    }
    man.render_extra_section(&mut sections)?;

    writeln!(page, ".SH \"{}\"", command.get_bin_name().unwrap_or("description").to_uppercase())?;
    for line in String::from_utf8_lossy(&sections).lines() {
        // Headings become paragraphs, and the lines of an example are kept apart.
        let before = if line.starts_with("  ") { ".br\n" } else { "" };
        writeln!(page, "{before}{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    command.get_subcommands().try_for_each(|below| describe(below, page))
}
