//! Method handles and `invokedynamic`.
//!
//! The class library does nearly all of the work. Asked to link a call site, it runs the bootstrap method, compiles the
//! resulting handle's *lambda form* to bytecode, and returns an ordinary static method and one more argument for it,
//! the *appendix*. The VM remembers the pair ([`sites`]), finds members by name ([`members`]), and supplies the few
//! jumps that bytecode cannot express ([`intrinsics`]): to the method that a handle or a `MemberName` points at.
//!
//! ```text
//! invokedynamic  ->  linkToTargetMethod(args, handle)  ->  handle.invokeBasic(args)  ->  the handle's lambda form
//!                ->  linkToStatic(args, memberName)    ->  the target
//! ```

mod table;

mod members;

mod intrinsics;

mod sites;

pub use table::Handles;
