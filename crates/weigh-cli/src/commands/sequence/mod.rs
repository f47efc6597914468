//! `weigh sequence`.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use rayon::prelude::*;
use weigh::evidence_math::Probability;
use weigh::sequence::{Answer, Error, Reader, Settings, Terms, Watch, explain};
use weigh::wording::{Document, bold};
use weigh_io::{Lines, Options, Source};

use super::Context;
use crate::failure::{Failure, in_file};
use crate::figures::{count, counted, percent};

/// The most sequences that wait to be worked on in parallel, and the most bytes of them.
const BATCH: (usize, usize) = (256, 1 << 20);

const EXAMPLES: &str = "\
Examples:
  weigh sequence 1 1 2 3 5 8 13 12 34 55 89 144
  weigh sequence '2, 6, 12, ?, 30, 42, 56, 72, ...' --next 3
  weigh sequence 1/2 2/3 3/4 4/5 5/6 --evidence
  weigh sequence --file b000108.txt
  weigh sequence --file one-a-line.txt --json
  seq 7 7 1000000 | weigh sequence --stop-at 0.9";

/// Find the next terms and the rule of a sequence, despite typos
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// Integers, fractions or decimals, with spaces or commas between them; ? is an unknown term [default: standard input]
    #[arg(value_name = "TERM")]
    terms: Vec<String>,

    /// A file with a sequence on each line, a term on each line, or an OEIS b-file
    #[arg(long, conflicts_with = "terms")]
    file: Option<PathBuf>,

    /// Read all lines as one sequence
    #[arg(long)]
    join: bool,

    /// How many further terms to give
    #[arg(long, value_name = "K", default_value_t = 5)]
    next: usize,

    /// Also give the strict verdict, the rule's record and the bound on its reliability
    #[arg(long)]
    evidence: bool,

    /// Read one sequence as it arrives, and stop once a rule has this reliability, such as 0.9
    #[arg(long, value_name = "R", value_parser = parse_reliability)]
    stop_at: Option<Probability>,
}

fn parse_reliability(text: &str) -> Result<Probability, &'static str> {
    crate::parse::number(text, Probability::new).ok_or("give a number between 0 and 1, such as 0.9")
}

/// The program's arguments, in which a pasted term such as `-2,` cannot be taken for an option.
pub fn shield_terms(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut is_sequence = false;
    arguments.map(move |argument| {
        is_sequence |= argument == "sequence";
        match argument.to_str().map(|text| (text, text.as_bytes())) {
            Some((text, [b'-', second @ (b'0'..=b'9' | b'.'), ..]))
                if is_sequence && (*second == b'.' || text.parse::<f64>().is_err()) =>
            {
                format!(" {text}").into()
            }
            _ => argument,
        }
    })
}

pub fn run(args: Args, cx: &mut Context) -> Result<(), Failure> {
    let settings = Settings::new(cx.risk, args.next).map_err(Failure::usage)?;
    let watch = args.stop_at.map(|goal| Watch::new(settings, goal));
    let watch = watch.transpose().map_err(Failure::usage)?;
    let source = match &args.file {
        Some(path) => Source::path(path),
        None if !args.terms.is_empty() => Source::bytes("the terms", args.terms.join(" ")),
        None if io::stdin().is_terminal() => {
            return Err(Failure::usage("give the terms, --file, or a pipe"));
        }
        None => Source::path("-"),
    };
    let mut run = Run {
        lines: Lines::open(&source, &Options::default())?,
        name: source.name(),
        cx,
        args: &args,
        settings,
        printed: 0,
    };
    match watch {
        Some(watch) => run.follow(watch),
        None if args.join || !args.terms.is_empty() => run.explain_each(Reader::single()),
        None => run.explain_each(Reader::by_row()),
    }
}

/// The input, and the answers to it so far.
struct Run<'a> {
    lines: Lines,
    name: &'a str,
    cx: &'a mut Context,
    args: &'a Args,
    settings: Settings,
    printed: usize,
}

impl Run<'_> {
    /// Gives `reader` the next line, and returns its length with the sequences that it completes.
    fn read(&mut self, reader: &mut Reader) -> Result<Option<(usize, Vec<Terms>)>, Failure> {
        let Some(line) = self.lines.next_line()? else {
            return Ok(None);
        };
        match reader.read(line) {
            Ok(complete) => Ok(Some((line.len(), complete))),
            Err(error @ (Error::TooManyDigits(_) | Error::TooLong | Error::TooManyUnknown)) => {
                Err(Failure::from(error).at(format!("{}: line {}", self.name, self.lines.line())))
            }
            Err(error) => Err(Failure::from(error).at(self.name)),
        }
    }

    /// Answers as soon as `watch` can, or else for all terms.
    fn follow(&mut self, mut watch: Watch) -> Result<(), Failure> {
        let mut reader = Reader::single();
        while self.read(&mut reader)?.is_some() {
            if let Some(terms) = reader.so_far()
                && let Some(answer) = watch.catch_up(terms).map_err(in_file(self.name))?
            {
                return self.print(&answer, false);
            }
        }
        let terms = reader.finish().and_then(|last| last.ok_or(Error::NoTerms));
        self.explain_all(&[terms.map_err(in_file(self.name))?])
    }

    /// Answers every sequence up to the first that cannot be read.
    fn explain_each(&mut self, mut reader: Reader) -> Result<(), Failure> {
        let (mut waiting, mut bytes) = (Vec::new(), 0);
        let ended = loop {
            match self.read(&mut reader) {
                Ok(Some((length, complete))) => {
                    waiting.extend(complete);
                    bytes += length;
                }
                Ok(None) => break reader.finish().map_err(in_file(self.name)),
                Err(failure) => break Err(failure),
            }
            if self.lines.would_block() || waiting.len() >= BATCH.0 || bytes >= BATCH.1 {
                self.explain_all(&std::mem::take(&mut waiting))?;
                bytes = 0;
            }
        };
        let ended = ended.map(|last| waiting.extend(last));
        self.explain_all(&waiting).and(ended)
    }

    fn explain_all(&mut self, sequences: &[Terms]) -> Result<(), Failure> {
        let settings = self.settings;
        // An answer may hold many large terms, so few are kept at a time.
        for some in sequences.chunks((BATCH.0 * 16 / self.args.next.max(16)).max(1)) {
            let answers: Vec<Answer> = match some {
                [terms] => vec![explain(terms, &settings)],
                _ => some.par_iter().map(|t| explain(t, &settings)).collect(),
            };
            for answer in &answers {
                self.print(answer, sequences.len() > 1)?;
            }
        }
        Ok(self.cx.out.flush()?)
    }

    fn print(&mut self, answer: &Answer, several: bool) -> Result<(), Failure> {
        self.printed += 1;
        let out = &mut self.cx.out;
        if self.cx.json {
            return Ok(out.json(answer)?);
        } else if self.printed > 1 {
            out.write_all(b"\n")?;
        }
        let numbered =
            (several || self.printed > 1).then(|| format!("Sequence {}", count(self.printed)));
        let (mut title, terms) = (Document::default(), counted(answer.terms, "term"));
        title.lines(answer.name.clone().or(numbered).map(bold));
        let mut account = answer.account(&self.settings, self.args.evidence);
        account.lines(self.args.stop_at.map(|goal| match answer.stopped_early {
            true => format!("Stopped after {terms}."),
            false => format!(
                "The input ended after {terms}, before a reliability of {} was shown on unseen terms.",
                percent(goal.get())
            ),
        }));
        Ok(out.document(&title).and_then(|()| out.document(&account))?)
    }
}
