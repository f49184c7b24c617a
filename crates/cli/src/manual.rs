//! Shell completions and the manual page, both made from the definition of the flags.

use std::io;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

/// In memory, since clap_complete panics on a closed pipe.
pub fn completions(mut command: Command, shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "ratiomics", &mut script);
    script
}

/// One page, with a section for each command.
pub fn man_page(command: Command) -> io::Result<Vec<u8>> {
    let (mut page, mut command) = (Vec::new(), command.disable_help_subcommand(true));
    command.build();
    let man = Man::new(command.clone());
    for section in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_options_section,
        Man::render_extra_section,
    ] {
        section(&man, &mut page)?;
    }
    for subcommand in command.get_subcommands() {
        let (man, mut own) = (Man::new(subcommand.clone()), Vec::new());
        man.render_description_section(&mut own)?;
        man.render_synopsis_section(&mut own)?;
        man.render_options_section(&mut own)?;
        man.render_extra_section(&mut own)?;
        let demoted = String::from_utf8_lossy(&own).replace("\n.SH ", "\n.SS ");
        page.extend(
            format!(".SH \"RATIOMICS {}\"\n{demoted}", subcommand.get_name().to_uppercase())
                .bytes(),
        );
    }
    Ok(page)
}
