//! A student's id, as it is typed on the page, listed in a roster and carried by a submission.

use crate::host::path;
use crate::vm::Source;
use crate::vm::project::archive::Entries;

pub const ID_FILE: &str = "student-id.txt";

/// The letter that Unicode's decomposition of each character starts with, or a dot: from U+00E0, and from U+1E00.
const LATIN: &[u8] = b"\
    aaaaaa.ceeeeiiii.nooooo..uuuuy.yaaaaaaccccccccdd..eeeeeeeeeegggggggghh..iiiiiiiii...jjkk.llllll.\
    ...nnnnnn...oooooo..rrrrrrsssssssstttt..uuuuuuuuuuuuwwyyyzzzzzz.................................\
    oo.............uu............................aaiioouuuuuuuuuu.aaaa....ggkkoooo..j...gg..nnaa....\
    aaaaeeeeiiiioooorrrruuuusstt..hh......aaeeooooooooyy";
const LATIN_ADDITIONAL: &[u8] = b"\
    aabbbbbbccddddddddddeeeeeeeeeeffgghhhhhhhhhhiiiikkkkkkllllllllmmmmmmnnnnnnnnoooooooopppprrrrrrrr\
    ssssssssssttttttttuuuuuuuuuuvvvvwwwwwwwwwwxxxxyyzzzzzzhtwy......aaaaaaaaaaaaaaaaaaaaaaaaeeeeeeee\
    eeeeeeeeiiiioooooooooooooooooooooooouuuuuuuuuuuuuuyyyyyyyy";

/// The id without what differs from one keyboard or system to the next: case, spaces, the accents of Latin letters,
/// full-width forms, and whether Hangul is composed.
pub fn normalised(id: &str) -> String {
    let mut plain = String::new();
    for code in id.to_lowercase().chars().filter(|c| !c.is_whitespace()).map(u32::from) {
        let base =
            |table: &[u8], first| table.get((code - first) as usize).filter(|&&it| it != b'.').map(|&it| it.into());
        let mut push = |code| plain.extend(char::from_u32(code));
        match code {
            0x300..=0x36f | 0x200b..=0x200f | 0xfeff => {}
            0xe0..=0x24f => push(base(LATIN, 0xe0).unwrap_or(code)),
            0x1e00..=0x1eff => push(base(LATIN_ADDITIONAL, 0x1e00).unwrap_or(code)),
            0xff01..=0xff5e => push(code - 0xfee0),
            0xac00..=0xd7a3 => {
                let syllable = code - 0xac00;
                push(0x1100 + syllable / 588);
                push(0x1161 + syllable % 588 / 28);
                if syllable % 28 > 0 {
                    push(0x11a7 + syllable % 28);
                }
            }
            _ => push(code),
        }
    }
    plain
}

pub fn id_file(id: &str) -> Vec<u8> {
    (id.trim().replace(char::is_control, " ") + "\n").into()
}

/// A platform may have put the student's name before the file's, or a number after it.
pub fn is_id_file(name: &str) -> bool {
    let name = path::file_name(name).to_lowercase();
    name.contains("student-id") && name.ends_with(".txt")
}

pub fn claimed(files: &Entries) -> Option<String> {
    files.iter().filter(|(name, _)| is_id_file(name)).find_map(|(name, bytes)| {
        let file = Source::decode(name, bytes, None).or_else(|_| Source::decode(name, bytes, Some("windows-1252")));
        file.ok()?.text.trim().lines().next().map(|id| id.trim().into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_the_same_however_it_is_typed() {
        for id in ["José Müller", " JOSE\u{301}\u{a0}MU\u{308}LLER\n", "\u{ff2a}osemuller"] {
            assert_eq!(normalised(id), "josemuller");
        }
        assert_eq!(normalised("Nguyễn Øst"), normalised("nguye\u{302}\u{303}n øst"));
        assert_eq!(normalised("\u{d55c}"), normalised("\u{1112}\u{1161}\u{11ab}"));
        assert_ne!(normalised("s101"), normalised("s110"));
    }
}
