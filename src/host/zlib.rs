//! zlib streams as plain data, for `Inflater` and `Deflater`.
//!
//! miniz_oxide does the raw coding. The two-byte header, the preset dictionary and the checksum are handled here,
//! because Java asks about each of them and the library has no dictionaries.

use std::collections::VecDeque;

use adler2::Adler32;
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

const WINDOW: usize = 32 << 10;
/// The header's flag for a preset dictionary.
const HAS_DICTIONARY: u8 = 0x20;

/// What one call did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub read: usize,
    pub written: usize,
    pub finished: bool,
    pub needs_dictionary: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Header,
    DictionaryId,
    Dictionary(u32),
    Data,
    Trailer,
    Done,
}

#[derive(Clone)]
pub struct Inflater {
    raw: bool,
    phase: Phase,
    /// The bytes so far of a header or trailer field.
    field: Vec<u8>,
    state: Box<InflateState>,
    checksum: Adler32,
    /// Once a stream has failed, it fails in the same way each time.
    failure: Option<&'static str>,
}

impl Inflater {
    pub fn new(raw: bool) -> Self {
        let (phase, state) = (if raw { Phase::Data } else { Phase::Header }, InflateState::new_boxed(DataFormat::Raw));
        Self { raw, phase, field: Vec::new(), state, checksum: Adler32::new(), failure: None }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.raw);
    }

    pub fn checksum(&self) -> u32 {
        match self.phase {
            Phase::Dictionary(id) => id,
            _ => self.checksum.checksum(),
        }
    }

    /// Fills the window by inflating a stored block that holds the dictionary. False if it is not the one asked for.
    pub fn set_dictionary(&mut self, dictionary: &[u8]) -> bool {
        if !self.raw && self.phase != Phase::Dictionary(adler2::adler32_slice(dictionary)) {
            return false;
        }
        let tail = &dictionary[dictionary.len().saturating_sub(WINDOW)..];
        let length = tail.len() as u16;
        let block = [&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), tail].concat();
        inflate(&mut self.state, &block, &mut vec![0; WINDOW + 1], MZFlush::None);
        self.phase = Phase::Data;
        true
    }

    /// Inflates as much as fits. An error is worded as zlib words it, where the cause is known.
    pub fn inflate(&mut self, input: &[u8], output: &mut [u8]) -> Result<Progress, &'static str> {
        let outcome = self.failure.map_or_else(|| self.advance(input, output), Err);
        self.failure = outcome.err();
        outcome
    }

    fn advance(&mut self, input: &[u8], output: &mut [u8]) -> Result<Progress, &'static str> {
        let mut progress = Progress::default();
        loop {
            let rest = &input[progress.read..];
            match self.phase {
                Phase::Dictionary(_) => return Ok(Progress { needs_dictionary: true, ..progress }),
                Phase::Done => return Ok(Progress { finished: true, ..progress }),
                Phase::Data => {
                    let result = inflate(&mut self.state, rest, output, MZFlush::None);
                    progress.read += result.bytes_consumed;
                    progress.written = result.bytes_written;
                    self.checksum.write_slice(&output[..result.bytes_written]);
                    match result.status {
                        Ok(MZStatus::StreamEnd) => self.phase = if self.raw { Phase::Done } else { Phase::Trailer },
                        Ok(_) | Err(MZError::Buf) => return Ok(progress),
                        Err(_) => return Err("invalid deflate data"),
                    }
                }
                Phase::Header | Phase::DictionaryId | Phase::Trailer => {
                    let Some(&byte) = rest.first() else { return Ok(progress) };
                    progress.read += 1;
                    self.read_field_byte(byte)?;
                }
            }
        }
    }

    fn read_field_byte(&mut self, byte: u8) -> Result<(), &'static str> {
        self.field.push(byte);
        self.phase = match (self.phase, &self.field[..]) {
            (Phase::Header, &[a, b]) if u16::from_be_bytes([a, b]) % 31 != 0 => return Err("incorrect header check"),
            (Phase::Header, &[method, _]) if method & 0xf != 8 => return Err("unknown compression method"),
            (Phase::Header, &[_, flags]) if flags & HAS_DICTIONARY != 0 => Phase::DictionaryId,
            (Phase::Header, [_, _]) => Phase::Data,
            (Phase::DictionaryId, &[a, b, c, d]) => Phase::Dictionary(u32::from_be_bytes([a, b, c, d])),
            (Phase::Trailer, sum) if sum == self.checksum.checksum().to_be_bytes() => Phase::Done,
            (Phase::Trailer, [_, _, _, _]) => return Err("incorrect data check"),
            _ => return Ok(()),
        };
        self.field.clear();
        Ok(())
    }
}

/// When a deflater must hand over what it has.
#[derive(Clone, Copy, PartialEq)]
pub enum Flush {
    No,
    Now,
    Finish,
}

/// Gathers input and compresses it a stretch at a time, so that no compressor lives between calls.
#[derive(Clone)]
pub struct Deflater {
    pub level: i32,
    pub strategy: i32,
    /// How many have been compressed.
    pub stretches: u64,
    raw: bool,
    started: bool,
    ended: bool,
    dictionary_id: Option<u32>,
    gathered: Vec<u8>,
    ready: VecDeque<u8>,
    checksum: Adler32,
}

impl Deflater {
    const STRETCH: usize = 1 << 20;

    pub fn new(level: i32, strategy: i32, raw: bool) -> Self {
        let (gathered, ready, checksum) = Default::default();
        let (started, ended) = (false, false);
        Self { level, strategy, stretches: 0, raw, started, ended, dictionary_id: None, gathered, ready, checksum }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.level, self.strategy, self.raw);
    }

    pub fn checksum(&self) -> u32 {
        self.checksum.checksum()
    }

    /// The stream names the dictionary, and is free never to refer to it.
    pub fn set_dictionary(&mut self, dictionary: &[u8]) {
        self.dictionary_id = Some(adler2::adler32_slice(dictionary));
    }

    pub fn deflate(&mut self, input: &[u8], output: &mut [u8], flush: Flush) -> Progress {
        let input = if self.takes_input() { input } else { &[] };
        self.gathered.extend_from_slice(input);
        self.checksum.write_slice(input);
        let is_due = self.gathered.len() >= if flush == Flush::No { Self::STRETCH } else { 1 };
        if self.takes_input() && (is_due || flush == Flush::Finish) {
            self.compress(flush == Flush::Finish);
        }
        let written = output.len().min(self.ready.len());
        for (slot, byte) in output.iter_mut().zip(self.ready.drain(..written)) {
            *slot = byte;
        }
        Progress { read: input.len(), written, finished: self.ended && self.ready.is_empty(), needs_dictionary: false }
    }

    pub fn takes_input(&self) -> bool {
        !self.ended && self.ready.len() <= Self::STRETCH
    }

    fn compress(&mut self, last: bool) {
        self.stretches += 1;
        if !std::mem::replace(&mut self.started, true) && !self.raw {
            self.write_header();
        }
        // A negative window size asks for a raw stream.
        let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(self.level, -15, self.strategy));
        let flush = if last { TDEFLFlush::Finish } else { TDEFLFlush::Sync };
        compress_to_output(&mut compressor, &std::mem::take(&mut self.gathered), flush, |bytes| {
            self.ready.extend(bytes);
            true
        });
        self.ended = last;
        if last && !self.raw {
            self.ready.extend(self.checksum.checksum().to_be_bytes());
        }
    }

    fn write_header(&mut self) {
        let effort = match self.level {
            0 | 1 => 0,
            2..=5 => 1,
            7.. => 3,
            _ => 2,
        };
        let header = 0x7800 | effort << 6 | self.dictionary_id.map_or(0, |_| u16::from(HAS_DICTIONARY));
        self.ready.extend((header + 31 - header % 31).to_be_bytes());
        self.ready.extend(self.dictionary_id.iter().flat_map(|id| id.to_be_bytes()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_inflates_a_byte_at_a_time_and_leaves_what_follows_it() {
        let text = b"siphon ".repeat(500);
        let mut packed = vec![0; 4096];
        let mut deflater = Deflater::new(-1, 0, false);
        let first = deflater.deflate(&text[..100], &mut packed, Flush::Now).written;
        let length = first + deflater.deflate(&text[100..], &mut packed[first..], Flush::Finish).written;
        assert_eq!(miniz_oxide::inflate::decompress_to_vec_zlib(&packed[..length]).unwrap(), text);

        let (mut inflater, mut read, mut unpacked) = (Inflater::new(false), 0, Vec::new());
        loop {
            let mut piece = [0; 7];
            let progress = inflater.inflate(&packed[read..read + 1], &mut piece).unwrap();
            read += progress.read;
            unpacked.extend_from_slice(&piece[..progress.written]);
            if progress.finished {
                break;
            }
        }
        assert_eq!((read, unpacked), (length, text));
    }

    /// A leaf that fails is run again in a frame, and the second error is the one that the program sees.
    #[test]
    fn a_damaged_stream_fails_alike_until_it_is_reset() {
        let (packed, mut piece) = (miniz_oxide::deflate::compress_to_vec_zlib(b"siphon", 6), [0; 16]);
        for damaged in [0, 2, packed.len() - 1] {
            let (mut inflater, mut bytes) = (Inflater::new(false), packed.clone());
            bytes[damaged] |= 0x87;
            let error = inflater.inflate(&bytes, &mut piece).err().unwrap();
            assert_eq!(inflater.inflate(&bytes, &mut piece).err(), Some(error));
            inflater.reset();
            assert!(inflater.inflate(&packed, &mut piece).unwrap().finished);
        }
    }
}
