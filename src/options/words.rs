//! Flags that arrive as text: in an argument file, in an environment variable, or in the workbench's field.

use super::SettingsError;
use crate::host::{FileError, FileSystem, OpenOptions};
use std::iter::Peekable;
use std::str::Chars;

const MOST_BYTES: usize = 4 << 20;

/// The text of a file of flags, which may be a pipe. A byte order mark gives its encoding.
pub fn read_text(files: &mut dyn FileSystem, name: &str) -> Result<String, SettingsError> {
    let unreadable = |error: FileError| SettingsError(format!("{name}: {error}"));
    let file = files.open(name, OpenOptions::READ).map_err(unreadable)?;
    let (mut bytes, mut piece) = (Vec::new(), [0; 4096]);
    let read = loop {
        match files.read_at(file, bytes.len() as u64, &mut piece) {
            Ok(0) => break Ok(()),
            Ok(count) if bytes.len() + count <= MOST_BYTES => bytes.extend_from_slice(&piece[..count]),
            Ok(_) => break Err(SettingsError(format!("{name}: a file of flags is at most {} MB", MOST_BYTES >> 20))),
            Err(error) => break Err(unreadable(error)),
        }
    };
    files.close(file);
    read.map(|()| encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The words of an `@file`, by the rules of `java`.
pub fn in_argument_file(text: &str) -> Vec<String> {
    let (mut words, mut word, mut rest) = (Vec::new(), None::<String>, text.chars().peekable());
    while let Some(c) = rest.next() {
        match c {
            // A comment takes with it the word that it touches.
            '#' => {
                word = None;
                while rest.next_if(|&c| !is_line_end(c)).is_some() {}
            }
            '"' | '\'' => read_quoted(&mut rest, c, word.get_or_insert_default()),
            _ if c.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

fn is_line_end(c: char) -> bool {
    c == '\n' || c == '\r'
}

/// A backslash escapes only inside quotes, where it can also join two lines. A quote left open ends with its line.
fn read_quoted(rest: &mut Peekable<Chars>, quote: char, word: &mut String) {
    while let Some(c) = rest.next_if(|&c| !is_line_end(c)).filter(|&c| c != quote) {
        if c != '\\' {
            word.push(c);
            continue;
        }
        match rest.next() {
            Some('\n' | '\r') => while rest.next_if(char::is_ascii_whitespace).is_some() {},
            Some('n') => word.push('\n'),
            Some('r') => word.push('\r'),
            Some('t') => word.push('\t'),
            Some('f') => word.push('\x0c'),
            other => word.extend(other),
        }
    }
}

/// Each word as it is written, and without its quotes. `None` if a quote is not closed.
fn quoted_words(text: &str) -> Option<Vec<(&str, String)>> {
    let (mut words, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let (start, mut word) = (rest, String::new());
        while let Some(c) = rest.chars().next().filter(|c| !c.is_whitespace()) {
            let (part, after) =
                if c == '"' || c == '\'' { rest[1..].split_once(c)? } else { rest.split_at(c.len_utf8()) };
            word += part;
            rest = after;
        }
        words.push((&start[..start.len() - rest.len()], word));
        rest = rest.trim_start();
    }
    Some(words)
}

/// The words of a variable such as `JAVA_TOOL_OPTIONS`, which has quotes but no escapes. `origin` is its name.
pub fn in_variable(origin: &str, text: &str) -> Result<Vec<String>, SettingsError> {
    let words = quoted_words(text).ok_or_else(|| SettingsError(format!("{origin} has a quote that is not closed")))?;
    Ok(words.into_iter().map(|(_, word)| word).collect())
}

/// The words of the workbench's field, into which a shell's command line may have been pasted. Links from the first
/// release knew no quotes, so a property keeps those that it can do without.
pub fn in_field(text: &str) -> Vec<String> {
    let Some(words) = quoted_words(text) else { return text.split_whitespace().map(Into::into).collect() };
    let keeps_quotes = |written: &str| written.starts_with("-D") && !written.contains(char::is_whitespace);
    let words = words.into_iter().filter(|(written, _)| *written != "\\");
    words.map(|(written, word)| if keeps_quotes(written) { written.into() } else { word }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_field_takes_a_shells_quotes_and_what_it_always_took() {
        let pasted = r#" -XX:CompileCommand="exclude A::b" \ '-Xlog:gc*' -Da="b c" -Dd="e" "#;
        assert_eq!(in_field(pasted), ["-XX:CompileCommand=exclude A::b", "-Xlog:gc*", "-Da=b c", "-Dd=\"e\""]);
        assert_eq!(in_field("-Da=it's -ea"), ["-Da=it's", "-ea"]);
    }
}
