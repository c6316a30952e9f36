//! What the inliner can decide about a call. Each reason holds the numbers that its rule compared.
//!
//! A decision becomes text only if an event is recorded (`decision_wording.rs`). Sizes are bytes of bytecode, except in
//! Jikes RVM's rules, where they are its estimates of machine code.

#[derive(Clone, Debug)]
pub enum Decision {
    Inline(Inlined),
    Keep(NotInlined),
}

/// Why a call was replaced.
#[derive(Clone, Debug)]
pub enum Inlined {
    Intrinsic,
    /// An intrinsic that is a call of the VM's own routine.
    VmRoutine,
    Pure,

    // Orders, which come before any policy.
    CompileCommand,
    ForceInlineAnnotation,
    InlinePragma,

    // HotSpot's policy.
    Accessor {
        size: u32,
        limit: SizeLimit,
    },
    SmallEnough {
        size: u32,
        limit: SizeLimit,
    },
    OnlyBecauseFrequent {
        size: u32,
        limit: SizeLimit,
        frequency: Share,
    },
    ManyThrows {
        throws: u32,
        limit: u32,
    },

    // Jikes RVM's policy.
    Trivial {
        size: u32,
        limit: u32,
    },
    WithinLimit(Estimate),

    JavaPolicy(Advice),
}

/// Why a call stays a call.
#[derive(Clone, Debug)]
pub enum NotInlined {
    // The target is not known.
    Virtual(UnknownTarget),
    HandleNotConstant,
    MemberNameNotConstant,

    // It is impossible, or forbidden.
    Native,
    Abstract,
    NoInlinePragma,
    NoOptCompilePragma,
    CompileCommand,
    DontInlineAnnotation,
    VmRoutine,
    NotLinked,
    NotCompilable { cause: String },
    InliningOff,
    DepthLimit { depth: u32, limit: u32 },
    NodeLimit { nodes: u32, limit: u32 },

    // HotSpot's policy. There is no frequency while the caller's profile is too young.
    TooLarge { size: u32, limit: SizeLimit, frequency: Option<Share> },
    TooLargeThoughFavoured { size: u32, limit: SizeLimit },
    CompiledLarge { size: u32, limit: u32 },
    CompiledMedium { size: u32, limit: u32, frequency: Option<Share> },
    ExceptionMethod,
    NeverExecuted { size: u32, limit: u32 },
    Rare(Option<Share>),
    NotReached { size: u32, limit: u32 },
    NotAnAccessor,
    TooDeep { level: u32, limit: u32 },
    TooRecursive { recursion: u32, limit: u32 },
    CompilationFull { total: u32, limit: u32 },

    // Jikes RVM's policy.
    ThrowableConstructor,
    MassiveRoot { size: u32, limit: u32 },
    Recursive,
    MinorTarget { fraction: f64, share: Share },
    OverLimit(Estimate),

    JavaPolicy(Advice),
    PolicyFailed,
}

/// Why a call is dispatched at run time.
#[derive(Clone, Copy, Debug)]
pub enum UnknownTarget {
    /// It is what is left of a call after the guards for some classes.
    OtherReceivers,
    NoProfile,
    YoungProfile,
    ImpossibleProfile,
    BimorphicOff(Share),
    /// Three or more classes of receiver. `others` counts the calls on those that the profile had no room for.
    Megamorphic {
        others: u32,
        share: Share,
    },
}

/// HotSpot's limit on a callee's size, which depends on how often the call is made.
#[derive(Clone, Copy, Debug)]
pub enum SizeLimit {
    Frequent(u32),
    /// The call is not frequent, but gets the same limit, so that an object need not escape.
    ForEscapeAnalysis(u32),
    Infrequent(u32),
}

impl SizeLimit {
    pub fn bytes(self) -> u32 {
        match self {
            Self::Frequent(bytes) | Self::ForEscapeAnalysis(bytes) | Self::Infrequent(bytes) => bytes,
        }
    }
}

/// So many calls out of so many, and the least share, from 0 to 1, that a rule asks for.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub count: u32,
    pub total: u32,
    pub least: f64,
}

impl Share {
    /// In a loop, this may be more than 1.
    pub fn ratio(self) -> f64 {
        f64::from(self.count) / f64::from(self.total.max(1))
    }
}

/// What Jikes RVM expects an inlined call to cost, and the most that it would pay.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub cost: u32,
    pub includes_guard: bool,
    pub limit: u32,
}

/// What a policy written in Java gave as its reason, and what it printed meanwhile.
#[derive(Clone, Debug)]
pub struct Advice {
    pub reason: String,
    pub printed: Option<String>,
}
