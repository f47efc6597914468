//! Bytes to whole lines of UTF-8.

use std::io::{ErrorKind, Read};
use std::mem;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use memchr::{memchr, memchr_iter, memchr2, memrchr};

use crate::error::setting;
use crate::source::Bytes;
use crate::tuning::{BLOCK_BYTES, GUESS_BYTES};
use crate::{Error, Options, Result, Source, limits};

/// Whole lines, each ending in `\n`.
#[derive(Default)]
pub(crate) struct Passage {
    pub text: String,
    /// The number of the first line, from 1.
    pub line: u64,
}

impl Passage {
    pub fn numbered(&self) -> impl Iterator<Item = (u64, &str)> {
        (self.line..).zip(self.text.lines())
    }

    /// Drops the lines before `line`.
    pub fn skip_to(&mut self, line: u64) {
        let lines = self.text.split_inclusive('\n');
        let skipped = lines.take(line.saturating_sub(self.line) as usize);
        let (count, bytes) = skipped.fold((0, 0), |(n, bytes), line| (n + 1, bytes + line.len()));
        self.text.drain(..bytes);
        self.line += count;
    }
}

/// A decoder that hands out whole lines. The encoding is guessed at the first byte that is not
/// ASCII, however late that comes.
pub(crate) struct Text {
    bytes: Bytes,
    decoder: Option<Decoder>,
    /// Bytes that were read and not yet decoded.
    raw: Vec<u8>,
    /// Decoded text after the last line end.
    partial: String,
    /// A fault in the line after those already handed out.
    fault: Option<&'static str>,
    unread: Option<Passage>,
    after_return: bool,
    ended: bool,
    line: u64,
    pub block_bytes: usize,
}

impl Text {
    pub fn new(bytes: Bytes, options: &Options) -> Self {
        let marked = Encoding::for_bom(bytes.reader.buffer()).map(|(encoding, _)| encoding);
        Self {
            bytes,
            decoder: marked.or(options.encoding).map(Encoding::new_decoder),
            raw: Vec::new(),
            partial: String::new(),
            fault: None,
            unread: None,
            after_return: false,
            ended: false,
            line: 1,
            block_bytes: BLOCK_BYTES,
        }
    }

    pub fn name(&self) -> &str {
        &self.bytes.name
    }

    pub fn is_live(&self) -> bool {
        self.bytes.live
    }

    pub fn encoding(&self) -> &'static str {
        let decoder = self.decoder.as_ref();
        decoder.map_or(UTF_8, Decoder::encoding).name()
    }

    pub fn error(&self, line: u64, message: impl std::fmt::Display) -> Error {
        Error::new(self.name(), message).on_line(line)
    }

    /// Makes `passage`, which was the last to be read, the next.
    pub fn unread(&mut self, passage: Passage) {
        self.unread = Some(passage).filter(|passage| !passage.text.is_empty());
    }

    /// The opening lines: at least those that satisfy `enough`, unless the text ends before, or
    /// has run to a whole block of full lines.
    pub fn opening(&mut self, enough: impl Fn(&Passage) -> bool) -> Result<Passage> {
        let mut opening = self.next()?.unwrap_or_default();
        while !enough(&opening) && opening.text.len() < limits::ROW_BYTES {
            let Some(more) = self.next()? else { break };
            opening.text.push_str(&more.text);
        }
        Ok(opening)
    }

    /// One or more lines. On a live pipe, those that have arrived.
    pub fn next(&mut self) -> Result<Option<Passage>> {
        if let Some(passage) = self.unread.take() {
            return Ok(Some(passage));
        }
        loop {
            if let Some(fault) = self.fault {
                let why = format!("{fault} (read as {})", self.encoding());
                return Err(self.error(self.line, why).with(setting("encoding", "")));
            }
            if self.ended {
                return Ok(None);
            }
            if self.partial.len() + self.raw.len() > limits::ROW_BYTES {
                let why = format!("longer than the limit of {} MiB", limits::ROW_BYTES >> 20);
                return Err(self.error(self.line, why));
            }
            let old = self.partial.len();
            self.read()?;
            self.decode();
            self.tidy(old);
            if let Some(last) = memrchr(b'\n', &self.partial.as_bytes()[old..]) {
                let rest = self.partial.split_off(old + last + 1);
                let (text, line) = (mem::replace(&mut self.partial, rest), self.line);
                self.line += memchr_iter(b'\n', text.as_bytes()).count() as u64;
                return Ok(Some(Passage { text, line }));
            }
        }
    }

    fn read(&mut self) -> Result<()> {
        let reader = &mut self.bytes.reader;
        let read = if self.bytes.live {
            let mut buffer = [0; 32 << 10];
            let read = reader.read(&mut buffer);
            read.inspect(|&read| self.raw.extend_from_slice(&buffer[..read]))
        } else {
            self.raw.reserve(self.block_bytes);
            let mut block = reader.take(self.block_bytes as u64);
            block.read_to_end(&mut self.raw)
        };
        match read {
            Ok(read) => self.ended = read == 0,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::io(self.name(), error)),
        }
        Ok(())
    }

    fn decode(&mut self) {
        if self.decoder.is_none() {
            let ascii = Encoding::ascii_valid_up_to(&self.raw);
            // A guess waits for the end of the line, so that it sees whole characters.
            if !self.ended && memchr2(b'\n', b'\r', &self.raw[ascii..]).is_none()
                || ascii == self.raw.len()
            {
                let text = UTF_8.decode_without_bom_handling(&self.raw[..ascii]).0;
                self.partial.push_str(&text);
                self.raw.drain(..ascii);
                return;
            }
            self.decoder = Some(guess(&self.raw, self.ended).new_decoder_without_bom_handling());
        }
        let Some(decoder) = &mut self.decoder else {
            return;
        };
        let room = decoder.max_utf8_buffer_length_without_replacement(self.raw.len());
        self.partial.reserve(room.unwrap_or_default());
        let (result, _) =
            decoder.decode_to_string_without_replacement(&self.raw, &mut self.partial, self.ended);
        self.raw.clear();
        if result != DecoderResult::InputEmpty {
            self.fault = Some("some bytes are not in the encoding of the rest");
        }
    }

    /// Ends every line of the text decoded since `old` with `\n`, and stops it at a NUL.
    fn tidy(&mut self, old: usize) {
        if let Some(nul) = memchr(0, &self.partial.as_bytes()[old..]) {
            self.partial.truncate(old + nul);
            self.fault = Some("a NUL byte: this is not text, or is UTF-16 without its mark");
        }
        let new = &self.partial[old..];
        if !new.is_empty() && (self.after_return || new.contains('\r')) {
            let new = self.partial.split_off(old);
            // A read may have ended between the `\r` and the `\n` of one line end.
            let rest = new.strip_prefix('\n').filter(|_| self.after_return);
            let mut pieces = rest.unwrap_or(&new).split('\r');
            self.partial.extend(pieces.next());
            self.partial
                .extend(pieces.flat_map(|it| ["\n", it.strip_prefix('\n').unwrap_or(it)]));
            self.after_return = new.ends_with('\r');
        }
        let open = !self.partial.is_empty() && !self.partial.ends_with('\n');
        if self.ended && open && self.fault.is_none() {
            self.partial.push('\n');
        }
    }
}

fn guess(bytes: &[u8], last: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and learns nothing from lines of ASCII.
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let telling = lines.filter(|line| !line.is_ascii()).flatten();
    let shown: Vec<u8> = telling.copied().take(GUESS_BYTES).collect();
    detector.feed(&shown, last && shown.len() < GUESS_BYTES);
    detector.guess(None, Utf8Detection::Allow)
}

/// The lines of a text file, in any encoding and with any line ends, in bounded memory.
pub struct Lines {
    pub(crate) text: Text,
    passage: String,
    at: usize,
    line: u64,
}

impl Lines {
    /// Opens `source`. Of the options, only the encoding matters.
    pub fn open(source: &Source, options: &Options) -> Result<Self> {
        Ok(Self::new(Text::new(source.open()?, options)))
    }

    pub(crate) fn new(text: Text) -> Self {
        Self {
            text,
            passage: String::new(),
            at: 0,
            line: 0,
        }
    }

    /// Steps back over the line just given, which had `length` bytes.
    pub(crate) fn unread(&mut self, length: usize) {
        self.at -= length + 1;
        self.line -= 1;
    }

    pub(crate) fn is_drained(&self) -> bool {
        self.at == self.passage.len()
    }

    /// The next line, without its end.
    pub fn next_line(&mut self) -> Result<Option<&str>> {
        if self.is_drained() {
            let Some(passage) = self.text.next()? else {
                return Ok(None);
            };
            (self.passage, self.at) = (passage.text, 0);
        }
        let line = self.passage[self.at..].lines().next().unwrap_or_default();
        self.at += line.len() + 1;
        self.line += 1;
        Ok(Some(line))
    }

    /// The number of the line last given, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Whether the next line may have to be waited for, so that output should be flushed now.
    pub fn would_block(&self) -> bool {
        self.text.is_live() && self.is_drained()
    }
}
