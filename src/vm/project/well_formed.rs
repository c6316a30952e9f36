//! Whether the JDK will read a jar as it stands.
//!
//! The zip reader here forgives more than `java.util.zip` does, and a class loader skips a jar that it cannot open
//! without a word. So a jar that is in any way odd is packed again. The fields are those of PKWARE's APPNOTE, 4.3.

const END_SIZE: usize = 22;
const ENTRY_SIZE: usize = 46;

/// The little-endian number in so many bytes.
fn number(bytes: &[u8], at: usize, size: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..size)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

/// Whether its directory is whole, and spells each name as a loader will ask for it.
pub fn is_well_formed(jar: &[u8]) -> bool {
    check(jar).is_some()
}

fn check(jar: &[u8]) -> Option<()> {
    let end = memchr::memmem::rfind(jar, b"PK\x05\x06")?;
    (end + END_SIZE + number(jar, end + 20, 2)? == jar.len()).then_some(())?;
    let start = end.checked_sub(number(jar, end + 12, 4)?)?;
    // A jar may have a shell script in front, which its offsets do not count.
    let archive = &jar[start.checked_sub(number(jar, end + 16, 4)?)?..];
    let mut directory = &jar[start..end];
    for _ in 0..number(jar, end + 10, 2)? {
        directory = check_entry(archive, directory)?;
    }
    directory.is_empty().then_some(())
}

/// Checks the first entry of a directory, and returns the rest.
fn check_entry<'a>(archive: &[u8], directory: &'a [u8]) -> Option<&'a [u8]> {
    let (name, rest) = directory.get(ENTRY_SIZE..)?.split_at_checked(number(directory, 28, 2)?)?;
    let (mut extras, rest) = rest.split_at_checked(number(directory, 30, 2)?)?;
    let (comment, rest) = rest.split_at_checked(number(directory, 32, 2)?)?;
    while !extras.is_empty() {
        extras = extras.get(4 + number(extras, 2, 2)?..)?;
    }
    let name = str::from_utf8(name).ok()?;
    let is_plain = !name.contains('\\') && name.split_terminator('/').all(|part| !matches!(part, "" | "."));
    let has_signatures =
        directory.starts_with(b"PK\x01\x02") && archive.get(number(directory, 42, 4)?..)?.starts_with(b"PK\x03\x04");
    (is_plain && has_signatures && str::from_utf8(comment).is_ok()).then_some(rest)
}
