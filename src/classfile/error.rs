//! What can be wrong with a class file.

use super::{Bci, Version};

/// Why bytes are not a class file that Siphon can load. The messages leave it to the caller to name the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("Truncated class file")]
    Truncated,
    #[error("Incompatible magic value {0}")]
    BadMagic(u32),
    #[error("class file version {} is not supported; Siphon reads versions 45 to 69 (Java 25)", .version)]
    UnsupportedVersion { version: Version },
    #[error("class file version {} needs preview features, which Siphon does not have", .version)]
    Preview { version: Version },
    #[error("{0}")]
    Malformed(String),
}

/// The one flaw that Java code sees as a missing class.
pub(super) const IS_A_MODULE: &str = "A module descriptor is not a class";

impl ParseError {
    /// The class of the error that Java code sees.
    pub fn java_class(&self) -> &'static str {
        match self {
            Self::UnsupportedVersion { .. } | Self::Preview { .. } => "java/lang/UnsupportedClassVersionError",
            Self::Malformed(flaw) if flaw == IS_A_MODULE => "java/lang/NoClassDefFoundError",
            _ => "java/lang/ClassFormatError",
        }
    }

    /// The message that HotSpot gives when defining `class` (in internal form) fails this way.
    pub fn java_message(&self, class: &str) -> String {
        let newest = Version::NEWEST_MAJOR;
        match self {
            Self::Truncated => self.to_string(),
            Self::Preview { version } if version.major == newest => format!(
                "Preview features are not enabled for {class} (class file version {version}). \
                 Try running with '--enable-preview'"
            ),
            Self::Preview { version } => format!(
                "{class} (class file version {version}) was compiled with preview features that are unsupported. \
                 This version of the Java Runtime only recognizes preview features for class file version \
                 {newest}.65535"
            ),
            Self::UnsupportedVersion { version } if version.major > newest => format!(
                "{class} has been compiled by a more recent version of the Java Runtime (class file version \
                 {version}), this version of the Java Runtime only recognizes class file versions up to {newest}.0"
            ),
            Self::UnsupportedVersion { version } if version.major < Version::OLDEST_MAJOR => {
                format!("{class} (class file version {version}) was compiled with an invalid major version")
            }
            Self::UnsupportedVersion { version } => {
                format!("{class} (class file version {version}) was compiled with an invalid non-zero minor version")
            }
            Self::BadMagic(_) | Self::Malformed(_) => format!("{self} in class file {class}"),
        }
    }
}

/// Returns a [`ParseError::Malformed`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::classfile::ParseError::Malformed(format!($($message)+)));
        }
    };
}
pub(super) use require;

/// Why a method's code cannot run. Java code sees it as a `VerifyError`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause} at bci {bci}")]
pub struct CodeError {
    pub bci: Bci,
    pub cause: &'static str,
}
