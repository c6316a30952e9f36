//! Bytes that are cheap to share and cheap to save.
//!
//! Most class files are slices of a pack of the class library. A saved VM names such a slice instead of repeating it,
//! so a snapshot holds only what the packs do not.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// An immutable run of bytes.
#[derive(Clone)]
pub struct Blob {
    buffer: Arc<Buffer>,
    range: Range<usize>,
}

struct Buffer {
    /// The pack that these bytes are, if they are one.
    pack: Option<String>,
    bytes: Arc<[u8]>,
}

thread_local! {
    /// The packs that saved blobs may name. Serde has no other way to hand a context to `deserialize`.
    static PACKS: RefCell<Vec<Blob>> = const { RefCell::new(Vec::new()) };
}

impl Blob {
    /// The whole of a pack.
    pub fn pack(name: &str, bytes: Arc<[u8]>) -> Self {
        Self { range: 0..bytes.len(), buffer: Arc::new(Buffer { pack: Some(name.to_owned()), bytes }) }
    }

    /// A part of these bytes, if `range` lies within them.
    pub fn slice(&self, range: Range<usize>) -> Option<Self> {
        self.get(range.clone())?;
        Some(Self { buffer: self.buffer.clone(), range: self.range.start + range.start..self.range.start + range.end })
    }

    /// Runs `restore`, in which blobs that name one of `packs` can be deserialised.
    pub fn with_packs<T>(packs: Vec<Blob>, restore: impl FnOnce() -> T) -> T {
        let outer = PACKS.replace(packs);
        let restored = restore();
        PACKS.set(outer);
        restored
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer.bytes[self.range.clone()]
    }
}

impl AsRef<[u8]> for Blob {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        bytes.as_slice().into()
    }
}

impl From<&[u8]> for Blob {
    fn from(bytes: &[u8]) -> Self {
        Self { range: 0..bytes.len(), buffer: Arc::new(Buffer { pack: None, bytes: bytes.into() }) }
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Blob {}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.len())
    }
}

#[derive(Serialize, Deserialize)]
enum Saved<'a> {
    InPack(Cow<'a, str>, Range<usize>),
    Inline(#[serde(with = "serde_bytes", borrow)] Cow<'a, [u8]>),
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.buffer.pack {
            Some(pack) => Saved::InPack(pack.into(), self.range.clone()),
            None => Saved::Inline(Cow::Borrowed(self)),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Saved::deserialize(deserializer)? {
            Saved::Inline(bytes) => Ok(Self::from(&*bytes)),
            Saved::InPack(name, range) => PACKS
                .with_borrow(|packs| packs.iter().find(|pack| pack.buffer.pack.as_deref() == Some(&name))?.slice(range))
                .ok_or_else(|| D::Error::custom(format!("the pack `{name}` is missing or too short"))),
        }
    }
}
