//! Annotations that speak to the VM, decoded into bits when a class is defined.
//!
//! A pragma is known by its binary name alone. It does not matter which loader defined the annotated class or would
//! supply the annotation (RVM-333), nor whether reflection can see it, and the annotation is never loaded. So asking is
//! a bit test, which is safe even with collection disabled (RVM-613).

use crate::classfile::{Annotation, Attributes, ClassFile, FieldInfo, MethodInfo};
use crate::runtime::LoaderId;
use serde::{Deserialize, Serialize};

pub(super) const PACKAGE: &str = "org/vmmagic/pragma/";

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Pragmas: u32 {
        const NO_INLINE = 1 << 0;
        const NO_OPT_COMPILE = 1 << 1;
        /// Subject to `Classes::inline_condition`.
        const INLINE = 1 << 2;
        const SAVE_LS_REGISTERS = 1 << 3;
        const NO_REGISTERS = 1 << 4;
        /// The method's mode, once the precedence of its own and its class's pragmas has been applied.
        const UNINTERRUPTIBLE = 1 << 5;
        const UNPREEMPTIBLE = 1 << 6;
        /// It has either mode, or both, which counts as neither.
        const NO_YIELDPOINTS = 1 << 7;
        const INTERRUPTIBLE = 1 << 8;
        const NO_WARN = 1 << 9;
        const LOGICALLY_UNINTERRUPTIBLE = 1 << 10;
        /// Its violations of its mode have been reported.
        const CHECKED = 1 << 11;
        const PURE = 1 << 12;

        // These are the JDK's, and count only inside it.
        const FORCE_INLINE = 1 << 16;
        const DONT_INLINE = 1 << 17;
        /// Stack traces leave it out.
        const HIDDEN = 1 << 18;
        const CALLER_SENSITIVE = 1 << 19;
        const LAMBDA_FORM = 1 << 20;
        const INTRINSIC_CANDIDATE = 1 << 21;
    }
}

impl Pragmas {
    const MODES: Pragmas = Pragmas::UNINTERRUPTIBLE.union(Pragmas::UNPREEMPTIBLE);

    fn of_vmmagic(simple_name: &str) -> Option<Pragmas> {
        Some(match simple_name {
            "NoInline" => Self::NO_INLINE,
            "NoOptCompile" => Self::NO_OPT_COMPILE,
            "Inline" => Self::INLINE,
            "Pure" => Self::PURE,
            "BaselineSaveLSRegisters" => Self::SAVE_LS_REGISTERS,
            "BaselineNoRegisters" => Self::NO_REGISTERS,
            "Uninterruptible" => Self::UNINTERRUPTIBLE,
            "Unpreemptible" => Self::UNPREEMPTIBLE,
            "UninterruptibleNoWarn" => Self::UNINTERRUPTIBLE | Self::NO_WARN,
            "UnpreemptibleNoWarn" => Self::UNPREEMPTIBLE | Self::NO_WARN,
            "Interruptible" | "Preemptible" => Self::INTERRUPTIBLE,
            "LogicallyUninterruptible" => Self::LOGICALLY_UNINTERRUPTIBLE,
            _ => return None,
        })
    }

    /// The simple name of the pragma that an annotation of another package could be mistaken for.
    pub(in crate::runtime) fn imitated_by(name: &str) -> Option<&str> {
        let simple_name = name.rsplit(['/', '$']).next().unwrap_or(name);
        let is_genuine = name.strip_prefix(PACKAGE) == Some(simple_name);
        (Pragmas::of_vmmagic(simple_name).is_some() && !is_genuine).then_some(simple_name)
    }

    fn of_jdk(name: &str) -> Option<Pragmas> {
        Some(match name {
            "jdk/internal/vm/annotation/ForceInline" => Self::FORCE_INLINE,
            "jdk/internal/vm/annotation/DontInline" => Self::DONT_INLINE,
            "jdk/internal/vm/annotation/Hidden" => Self::HIDDEN,
            "jdk/internal/vm/annotation/IntrinsicCandidate" => Self::INTRINSIC_CANDIDATE,
            "jdk/internal/reflect/CallerSensitive" => Self::CALLER_SENSITIVE,
            "java/lang/invoke/LambdaForm$Compiled" => Self::LAMBDA_FORM,
            _ => return None,
        })
    }
}

/// The type of an annotation, as Jikes RVM kept it in 2007.
#[derive(Clone, Copy, PartialEq)]
struct AnnotationType<'a> {
    name: &'a str,
    /// That of the class in which the annotation is written. Which one would define its type is not known.
    loader: LoaderId,
}

/// How the type of an annotation is compared with that of a pragma.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum PragmaMatching {
    #[default]
    ByName,
    /// `--bug pragma-loader`. The VM's own pragmas are the boot loader's, so no other loader's annotation is one.
    ByNameAndLoader,
}

impl PragmaMatching {
    fn pragma(self, written: AnnotationType) -> Option<Pragmas> {
        let pragma = Pragmas::of_vmmagic(written.name.strip_prefix(PACKAGE)?)?;
        let own = AnnotationType { name: written.name, loader: LoaderId::BOOT };
        match self {
            PragmaMatching::ByName => Some(pragma),
            PragmaMatching::ByNameAndLoader => (written == own).then_some(pragma),
        }
    }
}

/// Reads the pragmas of one class's members.
pub(super) struct Decoder<'a> {
    file: &'a ClassFile,
    loader: LoaderId,
    matching: PragmaMatching,
    jdk: bool,
    hidden: bool,
    on_class: Pragmas,
}

impl<'a> Decoder<'a> {
    pub fn new(file: &'a ClassFile, loader: LoaderId, jdk: bool, hidden: bool, matching: PragmaMatching) -> Self {
        let decoder = Decoder { file, loader, matching, jdk, hidden, on_class: Pragmas::empty() };
        Decoder { on_class: decoder.written(&file.attributes), ..decoder }
    }

    pub fn written(&self, attributes: &Attributes) -> Pragmas {
        let decode = |&Annotation { name, .. }: &Annotation| {
            let of_jdk = || Pragmas::of_jdk(name).filter(|_| self.jdk);
            self.matching.pragma(AnnotationType { name, loader: self.loader }).or_else(of_jdk)
        };
        attributes.annotations(&self.file.pool).iter().filter_map(decode).collect()
    }

    pub fn of_method(&self, method: &MethodInfo) -> Pragmas {
        let mut pragmas = self.written(&method.attributes);
        if method.name.starts_with('<') || pragmas.contains(Pragmas::INTERRUPTIBLE) {
            pragmas -= Pragmas::MODES;
        } else if !pragmas.intersects(Pragmas::MODES) && !self.on_class.contains(Pragmas::NO_WARN) {
            pragmas |= self.on_class & Pragmas::MODES;
        }
        pragmas.set(Pragmas::NO_YIELDPOINTS, pragmas.intersects(Pragmas::MODES));
        if pragmas.contains(Pragmas::MODES) {
            pragmas -= Pragmas::MODES;
        }
        if self.hidden {
            pragmas |= Pragmas::HIDDEN;
        }
        pragmas
    }

    pub fn is_stable(&self, field: &FieldInfo) -> bool {
        let is_stable = |annotation: &Annotation| annotation.name == "jdk/internal/vm/annotation/Stable";
        self.jdk && field.attributes.annotations(&self.file.pool).iter().any(is_stable)
    }
}
