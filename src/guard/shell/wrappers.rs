//! Programs that run another command.

pub(super) enum Wrapped<'a> {
    Words { words: &'a [String], folder: Option<&'a str> },
    Script(String),
}

/// Each with its options that take a value, and the number of operands before the command.
const WRAPPERS: &[(&str, &[&str], usize)] = &[
    ("sudo", &["-u", "-g", "-h", "-p", "-C", "-D", "-T", "--user", "--group", "--chdir"], 0),
    ("doas", &["-u", "-C"], 0),
    ("env", &["-u", "-C", "--unset", "--chdir"], 0),
    ("timeout", &["-k", "-s", "--kill-after", "--signal"], 1),
    ("gtimeout", &["-k", "-s", "--kill-after", "--signal"], 1),
    ("xargs", &["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s", "--max-args", "--max-procs"], 0),
    ("nice", &["-n", "--adjustment"], 0),
    ("stdbuf", &["-i", "-o", "-e"], 0),
    ("time", &["-f", "-o"], 0),
    ("exec", &["-a"], 0),
    ("nohup", &[], 0),
    ("setsid", &[], 0),
    ("command", &[], 0),
];

pub(super) fn wrapped<'a>(program: &str, args: &'a [String]) -> Option<Wrapped<'a>> {
    let after =
        |is_it: fn(&str) -> bool| Some(&args[args.iter().position(|arg| is_it(arg))? + 1..]);
    match program {
        "bash" | "sh" | "zsh" | "dash" | "ksh" => script(args),
        "eval" => Some(Wrapped::Script(args.join(" "))),
        "find" => {
            let words = after(|arg| matches!(arg, "-exec" | "-execdir"))?;
            let words = words.split(|word| word == ";" || word == "+").next()?;
            Some(Wrapped::Words { words, folder: None })
        }
        // This only looks the program up.
        "command" if args.first().is_some_and(|arg| arg.eq_ignore_ascii_case("-v")) => None,
        _ => prefixed(program, args),
    }
}

/// What follows a shell's options, if `-c` is among them.
fn script(args: &[String]) -> Option<Wrapped<'_>> {
    let (mut args, mut inline) = (args.iter(), false);
    while let Some(arg) = args.next() {
        if !arg.starts_with('-') {
            return inline.then(|| Wrapped::Script(arg.clone()));
        }
        if !arg.starts_with("--") {
            inline |= arg.contains('c');
            if arg.ends_with(['o', 'O']) {
                args.next();
            }
        }
    }
    None
}

fn prefixed<'a>(program: &str, args: &'a [String]) -> Option<Wrapped<'a>> {
    let (_, valued, operands) = WRAPPERS.iter().find(|(name, ..)| *name == program)?;
    let (mut at, mut folder) = (0, None);
    while let Some(arg) = args.get(at).filter(|arg| arg.starts_with('-') || arg.contains('=')) {
        at += 1;
        folder = arg.strip_prefix("--chdir=").or(folder);
        if valued.contains(&arg.as_str()) {
            if matches!((program, arg.as_str()), ("env", "-C") | ("sudo", "-D") | (_, "--chdir")) {
                folder = args.get(at).map(String::as_str);
            }
            at += 1;
        }
    }
    let words = args.get(at + operands..).filter(|words| !words.is_empty())?;
    Some(Wrapped::Words { words, folder })
}
