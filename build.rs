//! Fingerprints the code that turns files into rows, so that no other build's index passes for current,
//! and says how to link.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src/format", "src/index", "src/record"] {
        println!("cargo::rerun-if-changed={folder}");
        hash(Path::new(folder), &mut hasher)?;
    }
    // SQLite's `user_version` is 32 bits, and 0 in a new file.
    println!("cargo::rustc-env=INDEX_FINGERPRINT={}", hasher.finish() as i32 | 1);
    // Relocating the program's tables at each start would be a third of a hook's time.
    let var = |name| std::env::var(name).unwrap_or_default();
    let is_static = var("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if var("TARGET").ends_with("-linux-gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut children =
        fs::read_dir(path)?.map(|child| Ok(child?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash(child, hasher))
}
