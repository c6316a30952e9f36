//! What the VM needs from the world outside.
