//! `-XX:+TraceDeoptimization`, in the lines that HotSpot 25 prints.
//!
//! The stack addresses are real, for as long as the run keeps pictures. Code has the address that the XML log gives it.
//! Other addresses, mostly of HotSpot's own structures, are zero.

use super::log_compilation::code_address;
use super::{Activation, DeoptEvent, DeoptMode, FrameStage, PictureFrame, ValueOrigin};
use crate::classfile::mnemonic;
use std::collections::BTreeMap;

fn address(value: impl Into<u64>) -> String {
    format!("{:#018x}", value.into())
}

/// `pkg.Class.name(I)V`.
fn spelt(frame: &Activation) -> String {
    format!("{}{}", frame.method.replacen("::", ".", 1), frame.descriptor)
}

impl DeoptEvent {
    pub(crate) fn trace_lines(&self, thread_id: u64) -> Vec<String> {
        let Self { reason, action, compile, .. } = self;
        let mode = DeoptMode::named(&self.mode).unwrap_or(DeoptMode::Return);
        let (none, thread, pc) = (address(0u8), address(thread_id), address(code_address(*compile)));
        let mut lines = Vec::new();
        if let (Some(site), DeoptMode::Trap) = (self.frames.last(), mode) {
            lines.push(format!(
                "UNCOMMON TRAP method={}  bci={} pc={pc}, relative_pc={none}, debug_id=0 compiler=c2 compile_id={compile} \
                 (@{pc}) thread={thread_id} reason={reason} action={action} unloaded_class_index=-1 debug_id=0",
                spelt(site),
                site.bci
            ));
        }
        if self.materialized > 0 {
            lines.push(format!("REALLOC OBJECTS in thread {thread}"));
            let objects = self.moves.iter().filter_map(|moved| match &moved.from {
                ValueOrigin::Removed { class, object } => Some((*object, class)),
                _ => None,
            });
            for class in objects.collect::<BTreeMap<_, _>>().into_values() {
                lines.push(format!("     object <{none}> of type '{}' allocated", class.replace('.', "/")));
            }
        }

        // Frames are numbered from the innermost, as a picture's are.
        let pictured = |stage: Option<&FrameStage>, number: usize, part: fn(&PictureFrame) -> u32| {
            address(stage.and_then(|stage| stage.picture.frames.get(number)).map_or(0, part))
        };
        let numbered = self.frames.iter().rev().enumerate().map(|(number, frame)| {
            (
                number,
                format!(
                    "      VFrame {number} ({none}) - {} - {} @ bci={}",
                    spelt(frame),
                    mnemonic(frame.opcode),
                    frame.bci
                ),
            )
        });
        let (sp, fp) = (pictured(self.stages.first(), 0, |it| it.low), pictured(self.stages.first(), 0, |it| it.fp));
        let state = if mode == DeoptMode::Trap { "Compiled" } else { "Deoptimized" };
        lines.push(format!("DEOPT PACKING thread={thread} vframeArray={none}"));
        lines.push(format!("   {state} frame (sp={sp} unextended sp={sp}, fp={fp}, real_fp={fp}, pc={pc})"));
        lines.push("   Virtual frames (innermost/newest first):".into());
        lines.extend(numbered.clone().map(|(_, line)| line + " ").chain([String::new()]));
        lines.push(format!("DEOPT UNPACKING thread={thread} vframeArray={none} mode={}", mode as u8));
        lines.push("   Virtual frames (outermost/oldest first):".into());
        let rebuilt = numbered
            .rev()
            .map(|(number, line)| format!("{line} sp={}", pictured(self.stages.last(), number, |it| it.low)));
        lines.extend(rebuilt.chain([String::new()]));
        lines
    }
}
