//! The classes that are loaded, and all that follows from them alone: subtyping, lookup, dispatch and layout.
//!
//! [`Classes`] owns every class, method and field. Anyone may read them, but only this folder can change one. Nothing
//! here loads a class or makes an object. The heap comes in only for the records and tables in its fixed area.

mod pragmas;

mod class;

mod table;

mod pragma_queries;

mod names;

mod hierarchy;

mod dispatch;

mod lookup;

mod layout;

mod building;

pub use building::{Definition, Hidden};
pub use class::*;
pub use dispatch::{HandleIntrinsic, Linkage};
pub use layout::{STATIC_OFFSET, VM_WORD};
pub(super) use lookup::{METHOD_HANDLE, VAR_HANDLE};
pub use pragma_queries::InlineCondition;
pub use pragmas::{PragmaMatching, Pragmas};
pub use table::Classes;
