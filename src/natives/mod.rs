//! The native methods of the class library.
