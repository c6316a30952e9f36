//! From the text of `assignment.toml` to a [`Definition`], refusing whatever could not be graded as its author meant.

use serde::Deserialize;
use toml::Spanned;
use toml::de::Deserializer;

use super::Scenario;
use super::check::{Check, Definition, FrameQuestion, RunSettings};
use super::document::Document;
use super::frame_questions::FrameLocation;
use super::variants::{VARIANT, Values};
use crate::host::MemoryFiles;
use crate::vm::project::archive::Entries;
use crate::vm::{Project, ProjectError, Settings, SettingsError};

impl Document {
    /// What it says of the variant that has these values, both as a definition and as plain keys.
    pub fn define(
        &self,
        values: &Values,
        starter: &Entries,
        hidden: &Entries,
    ) -> Result<(Definition, toml::Table), ProjectError> {
        let mut document = self.parse()?;
        document.get_mut().remove(VARIANT);
        values.fill_table(document.get_mut());
        let table = toml::Table::deserialize(Deserializer::from(document.clone())).map_err(|it| self.malformed(it))?;
        let mut definition = Definition::deserialize(Deserializer::from(document)).map_err(|it| self.malformed(it))?;

        let mut named = definition.locked.iter().chain(&definition.policy_file);
        if let Some(file) = named.find(|it| !starter.contains_key(it.get_ref())) {
            return Err(self.error(file.span(), &format!("there is no file starter/{file} beside it")));
        }
        let settings_span = definition.settings.as_ref().map_or(0..0, Spanned::span);
        definition.scenario(&RunSettings::default()).map_err(|it| self.error(settings_span, &it.0))?;
        for (index, spanned) in definition.questions.iter().enumerate() {
            let question = spanned.get_ref();
            let is_repeated = definition.questions[..index].iter().any(|it| it.get_ref().key == question.key);
            if let Some(fault) = question.fault().or(is_repeated.then_some("an earlier question has the same key")) {
                return Err(self.error(spanned.span(), &format!("the question {:?}: {fault}", question.key)));
            }
        }
        let faulty = |check: &Spanned<Check>, fault: &str| {
            self.error(check.span(), &format!("the check {:?}: {fault}", check.get_ref().name))
        };
        for (index, check) in definition.checks.iter().enumerate() {
            definition.try_check(index, hidden).map_err(|fault| faulty(check, &fault))?;
        }
        let order = definition.order();
        if let Some(index) = (0..definition.checks.len()).find(|index| !order.contains(index)) {
            return Err(faulty(&definition.checks[index], "its needs go round in a circle"));
        }
        for index in order {
            let is_hidden = |other: usize| definition.check(other).hidden || definition.check(other).needs_hidden;
            let needs_hidden = definition.needed_by(index).any(is_hidden);
            let check = definition.checks[index].get_mut();
            check.needs_hidden |= needs_hidden && !check.hidden;
        }
        Ok((definition, table))
    }
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

/// `others` says whether the condition has a key that `none_remains` leaves no room for.
fn try_quantifier(every: Option<bool>, none: Option<bool>, counts: bool, others: bool) -> Result<(), String> {
    let (every, none) = (every == Some(true), none == Some(true));
    require(u8::from(every) + u8::from(none) + u8::from(counts) < 2, "choose one of every, none_remains and a count")?;
    require(!(none && others), "none_remains says what became of them, so leave out inlined or done")
}

fn try_frame(question: &FrameQuestion) -> Result<(), String> {
    let FrameQuestion { method, variable, word, file, line, visit, .. } = question;
    require(variable.is_some() != word.is_some(), "a frame question has either a variable or a word")?;
    let is_word = word.as_ref().is_none_or(|word| FrameLocation::parse(word).is_some());
    require(is_word, "its word is neither a register, such as R20, nor a word, such as FP-40")?;
    let is_placed = if file.is_some() || visit.is_some() { line.is_some() } else { method.is_some() };
    require(is_placed, "a frame question needs a method, or a file and a line")?;
    require(*visit != Some(0), "visits are counted from 1")
}

impl Definition {
    pub fn check(&self, index: usize) -> &Check {
        self.checks[index].get_ref()
    }

    /// The checks that this one names in its `needs`, in the order of the file.
    pub fn needed_by(&self, index: usize) -> impl Iterator<Item = usize> {
        (0..self.checks.len()).filter(move |&other| self.check(index).needs.contains(&self.check(other).name))
    }

    /// Each check comes after those that it needs. Those whose needs go round in a circle are left out.
    pub fn order(&self) -> Vec<usize> {
        let (mut order, mut placed) = (Vec::new(), vec![false; self.checks.len()]);
        while let Some(next) = (0..placed.len()).find(|&it| !placed[it] && self.needed_by(it).all(|it| placed[it])) {
            placed[next] = true;
            order.push(next);
        }
        order
    }

    /// Says what is wrong with a check, if anything is.
    fn try_check(&self, index: usize, hidden: &Entries) -> Result<(), String> {
        let check = self.check(index);
        let position = |name: &String| self.checks.iter().position(|it| it.get_ref().name == *name);
        let has_condition = check.needs_run() || check.answer.is_some();
        require(has_condition, "it has no condition, such as output, inline, deopt or cost")?;
        require(position(&check.name) == Some(index), "an earlier check has the same name")?;
        require((0.0..=1e6).contains(&check.points), "its points must be from 0 to a million")?;
        require(check.counts().iter().all(|count| !count.is_empty()), "at_least is more than at_most")?;
        if let Some(name) = check.needs.iter().find(|name| position(name).is_none()) {
            return Err(format!("it needs {name:?}, and no check has that name"));
        }
        let has_seeds = check.schedules.is_none() || check.seeds().is_some();
        require(has_seeds, "schedules is a number from 1 to 100, or a list of that many seeds, each 1 or more")?;
        if let Some(it) = &check.inline {
            try_quantifier(it.every, it.none_remains, it.at_least.or(it.at_most).is_some(), it.inlined.is_some())?;
            self.try_place(check, &it.file, it.line, hidden)?;
        }
        if let Some(it) = &check.remark {
            try_quantifier(it.every, it.none_remains, it.at_least.or(it.at_most).is_some(), it.done.is_some())?;
            self.try_place(check, &it.file, it.line, hidden)?;
        }
        if let Some(it) = &check.deopt {
            self.try_place(check, &it.file, it.line, hidden)?;
        }
        if let Some(it) = &check.frame {
            try_frame(it)?;
            self.try_place(check, &it.file, it.line, hidden)?;
            require(it.line.is_none() || check.share.is_none(), "a share and a frame at a line need a check each")?;
        }
        if let Some(it) = &check.share {
            let (least, most) = (it.at_least.unwrap_or(0.0), it.at_most.unwrap_or(100.0));
            let is_limit = 0.0 <= least && least <= most && most <= 100.0 && most - least < 100.0;
            require(is_limit, "a share needs at_least or at_most, as a percentage between 0 and 100")?;
        }
        if let Some(it) = &check.answer {
            let question = self.question(&it.question).ok_or(format!("no question has the key {:?}", it.question))?;
            require(it.is.is_some() || !it.digests.is_empty(), "its answer lacks `is`, the right answer")?;
            it.is.iter().chain(&it.or).try_for_each(|right| question.try_right_answer(right))?;
        }
        self.scenario(&check.settings).map(drop).map_err(|error| error.0)
    }

    /// Lines move when a file is edited, so a condition may name only a file that the student cannot change.
    fn try_place(
        &self,
        check: &Check,
        file: &Option<String>,
        line: Option<u32>,
        hidden: &Entries,
    ) -> Result<(), String> {
        let Some(file) = file else { return require(line.is_none(), "a line needs its file") };
        let is_fixed = self.locked.iter().any(|it| it.get_ref() == file) || check.hidden && hidden.contains_key(file);
        let fault = format!(
            "{file} must be a locked source or, for a hidden check, one in hidden/. The lines of any other may move, so \
             name a method"
        );
        require(is_fixed && Project::is_source_name(file), &fault)
    }

    /// The assignment's settings, with a check's own laid over them.
    pub fn scenario(&self, own: &RunSettings) -> Result<Scenario, SettingsError> {
        let limits = &self.limits;
        let mut scenario = Scenario::default();
        scenario.settings = Settings {
            max_steps: Some(limits.steps),
            max_heap: u64::from(limits.heap_mb) << 20,
            max_output: u64::from(limits.output_kb) << 10,
            // Enough for any real run, and few enough that a flood of them fits in Gradescope's smallest container.
            max_events: 100_000,
            ..scenario.settings
        };
        for layer in self.settings.iter().map(Spanned::get_ref).chain([own]).cloned() {
            let settings = &mut scenario.settings;
            settings.arch = layer.arch.unwrap_or(settings.arch);
            settings.policy = layer.policy.unwrap_or(settings.policy);
            settings.deopt_rule = layer.deopt_rule.unwrap_or(settings.deopt_rule);
            settings.bugs = layer.bugs.unwrap_or(std::mem::take(&mut settings.bugs));
            settings.apply_flags(&layer.flags, &mut MemoryFiles::default())?;
            scenario.main = layer.main.or(scenario.main);
            scenario.input = layer.input.unwrap_or(scenario.input);
            scenario.arguments = layer.arguments.unwrap_or(scenario.arguments);
        }
        scenario.settings.check()?;
        // Nobody watches a graded run, so a flag that would not do what its author meant is refused.
        if let Some(notice) = scenario.settings.notices().pop() {
            return Err(SettingsError(format!("{notice}. Leave it out of an assignment")));
        }
        Ok(scenario)
    }
}
