//! Objects and the collector.
