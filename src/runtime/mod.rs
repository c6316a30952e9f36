//! Loaders, linking and threads.
