//! A student, and the spellings under which two names are the same.

use serde::{Deserialize, Serialize};

use crate::course::student;

/// What is not known is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    pub id: String,
    pub email: String,
    /// User names.
    pub logins: Vec<String>,
    /// A platform's own number, which is no student id: `moodle 7` or `canvas 7`.
    pub platform_number: Option<String>,
}

impl Student {
    pub fn named(name: &str) -> Self {
        Self { name: composed(name), ..Self::default() }
    }

    /// Their names, id and email, as in `ada (17, ada@example.org)`.
    pub fn label(&self) -> String {
        let parts: Vec<&str> = [&*self.name, &self.id, &self.email].into_iter().filter(|it| !it.is_empty()).collect();
        match parts.split_first() {
            Some((first, rest)) if !rest.is_empty() => format!("{first} ({})", rest.join(", ")),
            _ => self.short_label().into(),
        }
    }

    pub fn short_label(&self) -> &str {
        [&self.name, &self.id, &self.email]
            .into_iter()
            .chain(&self.logins)
            .find(|it| !it.is_empty())
            .map_or("", |it| it)
    }

    /// What tells them from a namesake, the surest first.
    pub fn handles(&self) -> impl Iterator<Item = &str> {
        let mailbox = self.email.split('@').next().unwrap_or_default();
        let logins = self.logins.iter().map(String::as_str);
        [&*self.id, &self.email].into_iter().chain(logins).chain([mailbox]).filter(|it| !it.is_empty())
    }

    /// The id of their variant, if they have not chosen one.
    pub fn surest_name(&self) -> &str {
        self.handles().next().unwrap_or(&self.name)
    }

    /// The same student, known by only the kind of name that an assignment's variants go `by`, if they have one.
    pub fn only_by(&self, by: Option<&str>) -> Self {
        let mailbox = self.email.split('@').next().unwrap_or_default();
        let name = match by {
            Some("id") => &self.id,
            Some("email") => &self.email,
            Some("username") => self.logins.first().map_or(mailbox, String::as_str),
            Some(_) => &self.name,
            None => "",
        };
        if name.is_empty() { self.clone() } else { Self::named(name) }
    }

    /// Whether the variant of this id is theirs. Were any spelling allowed, they could search for a friend's variant.
    pub fn is_known_as(&self, id: &str) -> bool {
        let turned = self.name.split_once(',').map(|(last, first)| format!("{first} {last}"));
        let mut names = self.handles().chain([&*self.name]).chain(turned.as_deref());
        names.any(|name| !name.is_empty() && student::normalised(name) == student::normalised(id))
    }

    pub fn has_handle(&self, handle: &str) -> bool {
        // A spreadsheet drops the zeros that a number starts with.
        let plain = |text: &str| text.trim_start_matches('0').to_lowercase();
        !handle.is_empty() && self.handles().any(|own| plain(own) == plain(handle))
    }

    /// Whether this is their name, whichever part comes first, and with or without its accents and spaces.
    pub fn has_name(&self, name: &str) -> bool {
        let (mut own, other) = (words(&self.name), words(name).concat());
        !other.is_empty()
            && (0..own.len()).any(|_| {
                own.rotate_left(1);
                own.concat() == other
            })
    }

    /// Takes from `other`, who is the same person, what is not yet known.
    pub fn completed_by(mut self, other: &Self) -> Self {
        for (own, theirs) in [(&mut self.name, &other.name), (&mut self.id, &other.id), (&mut self.email, &other.email)]
        {
            if own.is_empty() {
                own.clone_from(theirs);
            }
        }
        self.logins.extend(other.logins.iter().cloned());
        self
    }
}

/// The runs of letters and digits, in lower case and without accents.
pub fn words(text: &str) -> Vec<String> {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let plain: String = normalised(text, Form::Decomposed).chars().filter(|c| !is_accent(c)).collect();
    plain.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(Into::into).collect()
}

/// macOS spells `é` in a file's name as `e` and an accent, which a spreadsheet neither draws nor finds as `é`.
pub fn composed(text: &str) -> String {
    normalised(text.trim(), Form::Composed)
}

enum Form {
    Composed,
    Decomposed,
}

/// JavaScript has Unicode's tables already, and the page's wasm would carry a second copy.
#[cfg(target_arch = "wasm32")]
fn normalised(text: &str, form: Form) -> String {
    if text.is_ascii() {
        return text.into();
    }
    let form = match form {
        Form::Composed => "NFC",
        Form::Decomposed => "NFD",
    };
    js_sys::JsString::from(text).normalize(form).into()
}

#[cfg(not(target_arch = "wasm32"))]
fn normalised(text: &str, form: Form) -> String {
    use unicode_normalization::UnicodeNormalization;
    match form {
        Form::Composed => text.nfc().collect(),
        Form::Decomposed => text.nfd().collect(),
    }
}
