//! File names that are not UTF-8, as an old zip leaves them when it is unpacked on Linux.
//!
//! Paths are text everywhere in Siphon. So each stray byte of such a name is held as a private-use character, which the
//! hosts turn back into the byte when they read the file.

/// The character for a byte is this plus the byte.
const FIRST: u32 = 0x10_FE00;

fn stray_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(FIRST)?).ok().filter(|byte| !byte.is_ascii())
}

pub fn from_bytes(name: &[u8]) -> String {
    let held = |&byte: &u8| char::from_u32(FIRST + u32::from(byte));
    name.utf8_chunks().flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().filter_map(held))).collect()
}

pub fn to_bytes(path: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for character in path.chars() {
        match stray_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// For people to read: the stray bytes are taken as Latin-1.
pub fn legible(text: &str) -> String {
    text.chars().map(|character| stray_byte(character).map_or(character, char::from)).collect()
}
