//! Descriptors: `I`, `Ljava/lang/String;`, `(I[J)V`. Nothing here panics on a malformed one, but only the `is_`
//! functions notice.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{FieldType, Kind};

/// A method descriptor with the class names left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    /// Without the receiver.
    pub parameters: SmallVec<[FieldType; 8]>,
    /// `None` is void.
    pub result: Option<FieldType>,
}

impl Signature {
    pub fn of(descriptor: &str) -> Signature {
        Signature {
            parameters: parameters(descriptor).filter_map(FieldType::of).collect(),
            result: FieldType::of(result(descriptor)),
        }
    }

    /// The slots that the parameters take, without the receiver.
    pub fn parameter_slots(&self) -> u16 {
        self.parameters.iter().fold(0, |slots, parameter| slots.saturating_add(parameter.kind().slots()))
    }

    /// The kind of each argument, after a reference for the receiver if there is one.
    pub fn argument_kinds(&self, has_receiver: bool) -> impl Iterator<Item = Kind> + '_ {
        has_receiver.then_some(Kind::Reference).into_iter().chain(self.parameters.iter().map(|each| each.kind()))
    }

    pub fn result_kind(&self) -> Option<Kind> {
        self.result.map(FieldType::kind)
    }
}

/// Splits the first field descriptor off `text`.
fn split_first(text: &str) -> Option<(&str, &str)> {
    let dimensions = text.bytes().take_while(|&byte| byte == b'[').count();
    let length = match *text.as_bytes().get(dimensions)? {
        b'L' => text.bytes().position(|byte| byte == b';')? + 1,
        letter => FieldType::from_letter(letter).map(|_| dimensions + 1)?,
    };
    text.split_at_checked(length)
}

/// The descriptors of a method's parameters.
#[derive(Clone)]
pub struct Parameters<'a> {
    rest: &'a str,
}

impl<'a> Iterator for Parameters<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (first, rest) = split_first(self.rest)?;
        self.rest = rest;
        Some(first)
    }
}

pub fn parameters(method: &str) -> Parameters<'_> {
    Parameters { rest: method.strip_prefix('(').unwrap_or("") }
}

/// The descriptor of a method's result, which may be `V`.
pub fn result(method: &str) -> &str {
    // A class name may contain a parenthesis, so the parameters have to be walked.
    let mut parameters = parameters(method);
    while parameters.next().is_some() {}
    parameters.rest.strip_prefix(')').unwrap_or("")
}

/// The class that a field descriptor names: `Lp/C;` gives `p/C`, an array gives itself, a primitive nothing.
pub fn class_name(descriptor: &str) -> Option<&str> {
    if descriptor.starts_with('[') { Some(descriptor) } else { descriptor.strip_prefix('L')?.strip_suffix(';') }
}

/// The reverse of [`class_name`].
pub fn of_class(name: &str) -> String {
    if name.starts_with('[') { name.to_owned() } else { format!("L{name};") }
}

/// The class that an array is made of in the end, or the class itself: `[[Lp/C;` gives `p/C`, `[I` nothing.
pub fn innermost_class(descriptor: &str) -> Option<&str> {
    class_name(descriptor.trim_start_matches('['))
}

/// The package of a class in internal form, empty for the unnamed one.
pub fn package_of(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |(package, _)| package)
}

/// A field descriptor or `V` as source code spells it: `java.lang.String[]`.
pub fn source_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match class_name(element) {
        Some(class) => class.replace('/', "."),
        None => FieldType::of(element).map_or("void", FieldType::name).to_owned(),
    };
    name + &"[]".repeat(descriptor.len() - element.len())
}

/// A method's parameter types as source code spells them: `int, java.lang.String`.
pub fn source_parameters(method: &str) -> String {
    parameters(method).map(source_name).collect::<Vec<_>>().join(", ")
}

/// A method as HotSpot's messages spell it: `void p.C.m(int, java.lang.String)`.
pub fn source_method(class: &str, name: &str, method: &str) -> String {
    format!("{} {}.{name}({})", source_name(result(method)), class.replace('/', "."), source_parameters(method))
}

/// Whether `name` can name a field, a local or one part of a class name.
pub fn is_unqualified_name(name: &str) -> bool {
    !name.is_empty() && !name.bytes().any(|byte| matches!(byte, b'.' | b';' | b'[' | b'/'))
}

pub fn is_method_name(name: &str) -> bool {
    matches!(name, "<init>" | "<clinit>") || is_unqualified_name(name) && !name.contains(['<', '>'])
}

/// Whether `name` can name a class or an array class.
pub fn is_class_name(name: &str) -> bool {
    if name.starts_with('[') { is_field_descriptor(name) } else { name.split('/').all(is_unqualified_name) }
}

pub fn is_field_descriptor(text: &str) -> bool {
    let element = text.trim_start_matches('[');
    let whole = split_first(text).is_some_and(|(_, rest)| rest.is_empty());
    whole
        && text.len() - element.len() <= 255
        && class_name(element).is_none_or(|class| class.split('/').all(is_unqualified_name))
}

pub fn is_method_descriptor(text: &str) -> bool {
    let result = result(text);
    parameters(text).all(is_field_descriptor) && (result == "V" || is_field_descriptor(result))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_a_method_descriptor() {
        let method = "(I[[Lp/Odd)Name;D)[J";
        assert_eq!(parameters(method).collect::<Vec<_>>(), ["I", "[[Lp/Odd)Name;", "D"]);
        assert_eq!(Signature::of(method).parameter_slots(), 4);
        assert_eq!(source_method("p/C", "m", method), "long[] p.C.m(int, p.Odd)Name[][], double)");
    }

    #[test]
    fn refuses_malformed_descriptors() {
        for text in ["", "()", "(V)V", "(I", "I)V", "()VV", "(L;)V", "(La//b;)V", "(La.b;)V", "([)V", "()[V", "(é)V"] {
            assert!(!is_method_descriptor(text), "{text}");
        }
        assert!(is_field_descriptor(&("[".repeat(255) + "I")));
        assert!(!is_field_descriptor(&("[".repeat(256) + "I")));
    }
}
