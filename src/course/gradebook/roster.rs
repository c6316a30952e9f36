//! The list of a class, as a spreadsheet or a learning platform saves it, and finding a student on it.

use super::student::{Student, composed, words};
use crate::vm::{ProjectError, Source};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Name,
    FirstName,
    LastName,
    StudentId,
    /// A student id, unless there is a column that says so: then it is the platform's number, as in Canvas.
    Id,
    Email,
    Login,
    /// Moodle's `Participant 7`.
    Identifier,
}

/// Each column's headings, without case, accents, spaces or punctuation.
const HEADINGS: [(Column, &str); 8] = [
    (Column::Name, "name fullname student studentname"),
    (Column::FirstName, "firstname first givenname givennames forename vorname prenom nombre"),
    (Column::LastName, "lastname last surname familyname nachname nom apellido apellidos"),
    (Column::StudentId, "studentid sid idnumber sisuserid studentnumber studentno matrikelnummer"),
    (Column::Id, "id"),
    (Column::Email, "email emailaddress mail emailadresse"),
    (Column::Login, "username login loginid sisloginid netid userid githubusername"),
    (Column::Identifier, "identifier"),
];

/// A title may come before the headings, but not this many rows of it.
const MAX_TITLE_ROWS: usize = 30;

type Row = (u64, Vec<String>);

fn column(heading: &str) -> Option<Column> {
    let heading = words(heading).concat();
    HEADINGS.iter().find(|(_, spellings)| spellings.split(' ').any(|it| it == heading)).map(|(column, _)| *column)
}

fn known_columns((_, cells): &Row) -> usize {
    cells.iter().filter_map(|cell| column(cell)).count()
}

/// The rows with their lines, from the one that has the headings on.
fn table(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let cell = |text: &str| composed(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    let row = |it: csv::StringRecord| (it.position().map_or(0, csv::Position::line), it.iter().map(cell).collect());
    let mut rows: Vec<Row> = reader.records().flatten().map(row).collect();
    let headings = (0..rows.len().min(MAX_TITLE_ROWS)).rev().max_by_key(|&index| known_columns(&rows[index]));
    rows.split_off(headings.unwrap_or(0))
}

/// An id, without what keeps a spreadsheet from taking it for a number, or what it gained by being taken for one.
fn plain_id(cell: &str) -> Result<String, String> {
    let id = cell.trim_start_matches(['\'', '=']).trim_matches('"');
    if id.to_lowercase().contains("e+") && id.replace(',', ".").parse::<f64>().is_ok() {
        return Err(format!("a spreadsheet has rounded the id {id}; format that column as text, and fill it in again"));
    }
    let whole = id.split_once(['.', ',']).filter(|(whole, zeros)| {
        whole.parse::<u64>().is_ok() && zeros.len() < 3 && zeros.bytes().all(|digit| digit == b'0')
    });
    Ok(whole.map_or(id, |(whole, _)| whole).into())
}

fn student(columns: &[Option<Column>], cells: &[String]) -> Result<Student, String> {
    let has = |wanted| columns.contains(&Some(wanted));
    let all = |wanted| columns.iter().zip(cells).filter(move |it| *it.0 == Some(wanted) && !it.1.is_empty());
    let cell = |wanted| all(wanted).next().map_or("", |it| it.1);
    let (first, last, whole) = (cell(Column::FirstName), cell(Column::LastName), cell(Column::Name));
    // Beside a column of first names, `Name` may be the whole name or the rest of it.
    let parts = match (has(Column::FirstName), has(Column::LastName)) {
        (true, true) if !(first.is_empty() && last.is_empty()) => [first, last],
        (true, false) if !whole.split([' ', ',']).any(|word| word == first) => [first, whole],
        (false, true) if !whole.contains(last) => [whole, last],
        _ => [whole, ""],
    };
    let mut student = Student::named(&parts.join(" "));
    student.id = plain_id(cell(if has(Column::StudentId) { Column::StudentId } else { Column::Id }))?;
    student.email = cell(Column::Email).into();
    student.logins = all(Column::Login).map(|it| it.1.clone()).collect();
    match cell(Column::Identifier).rsplit_once(' ') {
        Some((_, number)) if number.parse::<u64>().is_ok() => {
            student.platform_number = Some(format!("moodle {number}"))
        }
        _ => student.logins.extend(all(Column::Identifier).map(|it| it.1.clone())),
    }
    if has(Column::StudentId) && !cell(Column::Id).is_empty() {
        student.platform_number = Some(format!("canvas {}", cell(Column::Id)));
    }
    Ok(student)
}

pub struct Roster {
    pub students: Vec<Student>,
    pub warning: Option<String>,
}

impl Roster {
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, ProjectError> {
        let refuse = |cause: &str| ProjectError(format!("{name}: {cause}"));
        let (text, warning) = match Source::decode(name, bytes, None) {
            Ok(source) => (source.text, None),
            // Excel's plain CSV is in the system's code page, and does not say which.
            Err(_) => (
                Source::decode(name, bytes, Some("windows-1252"))
                    .map_err(|_| refuse("this is not a CSV file; save it from the spreadsheet as CSV UTF-8"))?
                    .text,
                Some(format!(
                    "{name} is not UTF-8, and was read as windows-1252. If names look wrong, save it as CSV UTF-8."
                )),
            ),
        };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let tables = [b'|', b'\t', b';', b','].map(|delimiter| table(&text, delimiter));
        // With one column of names, a comma is part of a name, so the first of equally good delimiters is taken.
        let score = |rows: &&Vec<Row>| rows.first().map_or(0, known_columns);
        let Some((headings, rows)) =
            tables.iter().rev().max_by_key(score).filter(|it| score(it) > 0).and_then(|it| it.split_first())
        else {
            return Err(refuse("no row has a heading that Siphon knows; call the columns name, id and email"));
        };
        let columns: Vec<_> = headings.1.iter().map(|heading| column(heading)).collect();
        let mut students: Vec<Student> = Vec::new();
        for (line, cells) in rows.iter().filter(|row| row.1 != headings.1) {
            let refuse = |cause: String| ProjectError(format!("{name}:{line}: {cause}"));
            if cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
                return Err(refuse(
                    "this row has more cells than there are headings; put a name with a comma in quotes".into(),
                ));
            }
            let student = student(&columns, cells).map_err(refuse)?;
            // Canvas has a row of that name below its headings.
            if !["", "Points Possible"].contains(&student.short_label()) && !students.contains(&student) {
                students.push(student);
            }
        }
        if students.is_empty() {
            return Err(refuse("there is no student below its headings"));
        }
        Ok(Self { students, warning })
    }

    /// The places of those whom `clue` may mean. Only the surest kind of match that there is counts.
    pub fn find(&self, clue: &Student, is_file_name: bool) -> Vec<usize> {
        let parts = words(&clue.name);
        // As in `lab1-ada`. A shorter run of letters or digits is more likely the number of an exercise.
        let runs = || {
            let runs = (1..=parts.len()).flat_map(|length| parts.windows(length).map(<[String]>::concat));
            runs.filter(|run| is_file_name && run.len() > 2)
        };
        let number = clue.platform_number.as_deref().and_then(|it| it.strip_prefix("canvas ")).unwrap_or_default();
        let tests: [&dyn Fn(&Student) -> bool; 7] = [
            &|it| clue.platform_number.is_some() && it.platform_number == clue.platform_number,
            &|it| it.has_handle(&clue.email) || it.has_handle(&clue.id),
            &|it| clue.logins.iter().any(|login| it.has_handle(login)),
            &|it| it.has_name(&clue.name) && it.has_handle(number),
            &|it| it.has_name(&clue.name) || is_file_name && it.has_handle(&clue.name),
            &|it| runs().any(|run| it.has_handle(&run) || it.handles().any(|own| words(own).concat() == run)),
            &|it| runs().any(|run| it.has_name(&run)),
        ];
        let places = |test: &dyn Fn(&Student) -> bool| -> Vec<usize> {
            (0..self.students.len()).filter(|&index| test(&self.students[index])).collect()
        };
        tests.into_iter().map(places).find(|found| !found.is_empty()).unwrap_or_default()
    }
}
