//! What learning platforms say of a submission: in the name of its file, or in a file beside it.

use std::collections::BTreeMap;

use yaml_rust2::{Yaml, YamlLoader};

use super::student::Student;

/// Beside the folders of Gradescope's export.
pub const EXPORT_METADATA: &str = "submission_metadata.yml";
/// Beside the folder `submission` of Gradescope's autograder.
pub const AUTOGRADER_METADATA: &str = "submission_metadata.json";

/// The name that a platform has given to a file or folder of its download.
pub struct PlatformName<'a> {
    pub student: Student,
    /// What all the names of one submission start with.
    pub prefix: &'a str,
    /// The student's own name for the file. A folder has none, nor has Blackboard's receipt.
    pub file: &'a str,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> PlatformName<'a> {
    pub fn of(name: &'a str) -> Option<Self> {
        Self::moodle(name).or_else(|| Self::blackboard(name)).or_else(|| Self::canvas(name))
    }

    /// `NAME_7_assignsubmission_file`, and then perhaps `_Hex.java`.
    fn moodle(name: &'a str) -> Option<Self> {
        let (prefix, rest) = name.split_once("_assignsubmission_")?;
        let (who, number) = prefix.rsplit_once('_').filter(|it| is_number(it.1))?;
        let student = Student { platform_number: Some(format!("moodle {number}")), ..Student::named(who) };
        Some(Self { student, prefix, file: rest.split_once('_').map_or("", |it| it.1) })
    }

    /// `TITLE_USERNAME_attempt_2025-01-31-23-59-00`, and then `_Hex.java`, or `.txt` for the receipt.
    fn blackboard(name: &'a str) -> Option<Self> {
        const TIME: usize = "2025-01-31-23-59-00".len();
        let (start, rest) = name.split_once("_attempt_")?;
        let (_, file) = rest.split_at_checked(TIME).filter(|it| it.0.split('-').all(is_number))?;
        let student = Student { logins: vec![start.rsplit_once('_')?.1.into()], ..Student::default() };
        Some(Self { student, prefix: &name[..name.len() - file.len()], file: file.strip_prefix('_').unwrap_or("") })
    }

    /// `lastfirst_123_4567_Hex.java`, with the numbers of the user and of the file, and `LATE` before them if it is.
    fn canvas(name: &'a str) -> Option<Self> {
        let (who, rest) = name.split_once('_')?;
        let rest = ["LATE_", "late_"].iter().find_map(|late| rest.strip_prefix(late)).unwrap_or(rest);
        // Shorter numbers are more likely an exercise's, as in `lab_1_2_ada.zip`.
        let is_number = |text: &str| text.len() > 2 && is_number(text);
        let (user, rest) = rest.split_once('_').filter(|it| is_number(it.0))?;
        let (_, file) = rest.split_once('_').filter(|it| is_number(it.0) && it.1.contains('.'))?;
        let student = Student { platform_number: Some(format!("canvas {user}")), ..Student::named(who) };
        let is_name = !who.contains(|c: char| c.is_numeric() || c.is_uppercase());
        is_name.then(|| Self { student, prefix: &name[..name.len() - rest.len() - 1], file })
    }
}

/// Blackboard's receipt starts with `Name: NAME (USERNAME)`.
pub fn from_receipt(text: &str) -> Option<Student> {
    let (name, login) = text.lines().next()?.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some(Student { logins: vec![login.into()], ..Student::named(name) })
}

/// A user's `id` is Gradescope's own number. The student id is `sid`.
pub fn from_autograder(json: &str) -> Result<Vec<Student>, String> {
    let metadata: serde_json::Value = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let student = |user: &serde_json::Value| {
        let field = |key: &str| match &user[key] {
            serde_json::Value::Number(number) => number.to_string(),
            value => value.as_str().unwrap_or_default().trim().into(),
        };
        Student { id: field("sid"), email: field("email"), ..Student::named(&field("name")) }
    };
    Ok(metadata["users"].as_array().into_iter().flatten().map(student).collect())
}

/// The students of each folder of an export.
pub fn from_export(yaml: &str) -> Result<BTreeMap<String, Vec<Student>>, String> {
    let student = |submitter: &Yaml| {
        let field = |key: &str| match &submitter[key] {
            Yaml::Integer(number) => number.to_string(),
            Yaml::String(text) | Yaml::Real(text) => text.trim().into(),
            _ => String::new(),
        };
        Student { id: field(":sid"), email: field(":email"), ..Student::named(&field(":name")) }
    };
    let documents = YamlLoader::load_from_str(yaml).map_err(|error| error.to_string())?;
    let folders = documents.iter().filter_map(Yaml::as_hash).flatten().filter_map(|(folder, submission)| {
        Some((folder.as_str()?.into(), submission[":submitters"].as_vec()?.iter().map(student).collect()))
    });
    Ok(folders.collect())
}
