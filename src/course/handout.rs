//! An assignment written out again: whole for an autograder, or cut down to what a student may read.

use toml::{Table, Value};

use super::Assignment;
use super::assignment::{DEFINITION, HIDDEN, STARTER};
use super::check::Definition;
use super::variants::{VARIANT, Variants};
use crate::host::path;
use crate::vm::project::archive::{self, Entries};

const WRITABLE: &str = "what was read from TOML can be written as TOML";

fn entries(toml: String, folders: &[(&str, &Entries)]) -> Entries {
    let mut entries = Entries::from([(DEFINITION.into(), toml.into())]);
    for (folder, files) in folders {
        entries.extend(files.iter().map(|(name, bytes)| (path::join(folder, name), bytes.clone())));
    }
    entries
}

impl Assignment {
    /// The students' copy, as a zip. Its TOML is written afresh, so neither hidden checks nor comments are in it.
    pub fn handout(&self) -> Vec<u8> {
        let (mut table, variants) = self.visible().expect("the answers were sealed once when they were read");
        table.remove(VARIANT);
        let mut toml = toml::to_string(&table).expect(WRITABLE);
        if let Some(variants) = variants {
            table.insert(VARIANT.into(), variants.used_by(&table, &self.starter).into());
            toml = toml::to_string(&table).expect(WRITABLE);
        } else {
            // With its defaults spelt out, as every earlier handout has them.
            toml = toml::to_string(&toml::from_str::<Definition>(&toml).expect(WRITABLE)).expect(WRITABLE);
        }
        archive::pack(&entries(toml, &[(STARTER, &self.starter)]))
    }

    /// All of it but the solution.
    pub(super) fn entries(&self) -> Entries {
        entries(toml::to_string(&self.table).expect(WRITABLE), &[(STARTER, &self.starter), (HIDDEN, &self.hidden)])
    }

    /// Finds the check, if there is one, whose right answer no handout could keep to itself.
    pub(super) fn try_sealing(&self) -> Result<(), (usize, String)> {
        self.visible().map(drop)
    }

    /// The keys without hidden checks or right answers, and the variants with the digests that stand for the latter.
    fn visible(&self) -> Result<(Table, Option<Variants>), (usize, String)> {
        let (mut table, mut variants) = (self.table.clone(), self.variants.clone());
        let Some(Value::Array(written)) = table.get_mut("check") else { return Ok((table, variants)) };
        for (index, (mut keys, check)) in std::mem::take(written).into_iter().zip(self.checks()).enumerate() {
            if check.hidden {
                continue;
            }
            if let (Some(keys), true) = (keys.as_table_mut(), check.needs_hidden) {
                let is_visible = |name: &&String| self.checks().any(|other| other.name == **name && !other.hidden);
                let needs = check.needs.iter().filter(is_visible).cloned().map(Value::String).collect();
                keys.insert("needs".into(), Value::Array(needs));
                keys.insert("needs_hidden".into(), true.into());
            }
            let question = check.answer.as_ref().and_then(|it| self.definition.question(&it.question));
            if let (Some(Value::Table(answer)), Some(question)) = (keys.get_mut("answer"), question) {
                let mut list =
                    |key| if let Some(Value::Array(items)) = answer.remove(key) { items } else { Vec::new() };
                let (others, mut digests) = (list("or"), list("digests"));
                for right in answer.remove("is").iter().chain(&others) {
                    let seal = |right: &Value| question.digest_of_right_answer(&self.definition.title, right);
                    digests.push(Value::String(match &mut variants {
                        Some(variants) => variants.derive(right, &seal).map_err(|fault| (index, fault))?,
                        None => seal(right),
                    }));
                }
                answer.insert("digests".into(), Value::Array(digests));
            }
            written.push(keys);
        }
        Ok((table, variants))
    }
}
