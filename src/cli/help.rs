//! The list of commands in `heeded --help`, in groups.

use clap::Command;

/// A command that is in none of these is listed last.
const GROUPS: [(&str, &str); 7] = [
    ("Every day", "digest rules todo search remember triage"),
    ("Getting started", "setup demo status init install uninstall"),
    ("Reading", "show habits questions conflicts repeats projects recall serve query export"),
    ("Whether rules were heeded", "breaches guard audit written"),
    ("Correcting", "mark retract weigh scope reword link unlink restore"),
    (
        "Importing, judging and skills",
        "update import judge drop-noise extract load candidate librarian skill",
    ),
    ("History and sharing", "log undo review check sync purge"),
];
const OTHERS: &str = "For agents and shells";

/// `command` must be built. clap has no headings for commands, so it lays out each group apart.
pub fn grouped(command: Command) -> Command {
    let heading = *command.get_styles().get_header();
    let mut left = Vec::from_iter(command.get_subcommands());
    let mut groups = Vec::new();
    for (title, names) in GROUPS {
        let take = |name| Some(left.remove(left.iter().position(|it| it.get_name() == name)?));
        groups.push((title, Vec::from_iter(names.split(' ').filter_map(take))));
    }
    groups.push((OTHERS, left));
    let mut list = format!("{heading}Commands:{heading:#}\n");
    for (title, members) in groups {
        let members = members.into_iter().map(|member| {
            let about = member.get_about().map(ToString::to_string).unwrap_or_default();
            let first_sentence = about.split(". ").next().unwrap_or_default().to_owned();
            member.clone().about(first_sentence)
        });
        let members = members.enumerate().map(|(n, member)| member.display_order(n));
        let group = Command::new("").disable_help_subcommand(true).max_term_width(100);
        let lines = group.subcommands(members).help_template("{subcommands}").render_help();
        let bold = anstyle::Style::new().bold();
        list += &format!(" {bold}{title}{bold:#}\n  {}\n", lines.ansi().to_string().trim());
    }
    let template =
        format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}\n{{all-args}}{{after-help}}");
    command
        .override_usage("heeded [OPTIONS] [COMMAND]")
        .mut_subcommands(|listed| listed.hide(true))
        .help_template(template)
}
