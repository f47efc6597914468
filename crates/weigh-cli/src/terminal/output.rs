//! Standard output.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use serde::Serialize;
use weigh::wording::{Document, Tone, safe};

/// Buffered standard output. Call `flush` before waiting for input that answers it.
///
/// Bytes given to `Write`, such as CSV or code, reach a file or pipe unchanged. On a terminal they
/// are made safe, a line at a time.
pub struct Output {
    sink: BufWriter<Stdout>,
    terminal: bool,
    colour: bool,
    /// On a terminal, the bytes of a line whose end has not been written yet.
    unfinished: Vec<u8>,
}

impl Output {
    pub fn stdout() -> Self {
        let stdout = io::stdout();
        Self {
            terminal: stdout.is_terminal(),
            // Making the stream also switches on escape sequences in a Windows console.
            colour: AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi,
            sink: BufWriter::with_capacity(1 << 16, stdout),
            unfinished: Vec::new(),
        }
    }

    /// Prints a result as the library words it.
    pub fn document(&mut self, document: &Document) -> io::Result<()> {
        self.release(self.unfinished.len())?;
        for line in document.text() {
            for span in line {
                let style = style(if self.colour {
                    span.tone()
                } else {
                    Tone::Plain
                });
                write!(self.sink, "{style}{}{style:#}", span.text()).map_err(explain)?;
            }
            self.write_all(b"\n")?;
        }
        Ok(())
    }

    /// Prints a value as one line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut *self, value)?;
        self.write_all(b"\n")
    }

    /// Shows the first `length` held bytes, keeping only the line ends and tabs among the controls.
    fn release(&mut self, length: usize) -> io::Result<()> {
        if length == 0 {
            return Ok(());
        }
        let text = String::from_utf8_lossy(&self.unfinished[..length]).replace("\r\n", "\n");
        self.unfinished.drain(..length);
        for piece in text.split_inclusive(['\n', '\t']) {
            let words = piece.trim_end_matches(['\n', '\t']);
            write!(self.sink, "{}{}", safe(words), &piece[words.len()..]).map_err(explain)?;
        }
        self.sink.flush().map_err(explain)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.terminal {
            return self.sink.write(bytes).map_err(explain);
        }
        let held = self.unfinished.len();
        self.unfinished.extend_from_slice(bytes);
        if let Some(end) = bytes.iter().rposition(|&byte| byte == b'\n') {
            self.release(held + end + 1)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.release(self.unfinished.len())?;
        self.sink.flush().map_err(explain)
    }
}

fn explain(error: io::Error) -> io::Error {
    let message = format!("cannot write to standard output: {error}");
    io::Error::new(error.kind(), message)
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Bold => Style::new().bold(),
        Tone::Dim => Style::new().dimmed(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Warn => AnsiColor::Yellow.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
    }
}
