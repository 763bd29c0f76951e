//! `fewest completions` and `fewest man`, both made from the definitions of the arguments.

use std::io;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::args::Arguments;
use crate::exit::{Exit, Failure, print};

pub fn completions(shell: Shell) -> Result<Exit, Failure> {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "fewest", &mut script);
    print(|out| out.write_all(&script))?;
    Ok(Exit::Success)
}

/// One page for all commands.
pub fn man() -> Result<Exit, Failure> {
    let mut program = Arguments::command().disable_help_subcommand(true);
    program.build();
    let man = Man::new(program.clone());
    print(|out| {
        man.render_title(out)?;
        man.render_name_section(out)?;
        man.render_synopsis_section(out)?;
        writeln!(out, ".SH DESCRIPTION\n{}", described(&program))?;
        for command in program.get_subcommands() {
            let man = Man::new(command.clone());
            let mut sections = Vec::new();
            man.render_synopsis_section(&mut sections)?;
            man.render_options_section(&mut sections)?;
            let sections = String::from_utf8(sections).map_err(io::Error::other)?.replace("\n.SH ", "\n.SS ");
            write!(out, ".SH \"FEWEST {}\"\n{}{sections}", command.get_name().to_uppercase(), described(command))?;
        }
        out.write_all(ENVIRONMENT.as_bytes())
    })?;
    Ok(Exit::Success)
}

const ENVIRONMENT: &str = "\
.SH ENVIRONMENT
.TP
.B NO_COLOR
If it is set and not empty, diagrams have no colour.
.TP
.B XDG_CACHE_HOME
Large tables are kept in the folder fewest under it.
";

/// The command's summary, and its examples with their lines kept.
fn described(command: &Command) -> String {
    let roff = |text: Option<&clap::builder::StyledStr>| {
        let text = text.map(ToString::to_string).unwrap_or_default();
        let line =
            |line: &str| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq"));
        text.lines().map(line).collect::<String>()
    };
    format!("{}.PP\n.nf\n{}.fi\n", roff(command.get_about()), roff(command.get_after_help()))
}
