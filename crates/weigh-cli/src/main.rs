//! The `weigh` program.

mod commands;
mod failure;
mod input;
mod interrupt;
mod limits;
mod live;
mod overwrite;
mod parse;
mod terminal;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use weigh::evidence_math::Risk;
use weigh::figures;

use commands::{Command, Context};
use failure::Failure;
use terminal::Output;

use crate::limits::MAX_THREADS;

const EXAMPLES: &str = "\
Examples:
  weigh demo
  weigh learn loans.csv --target repaid --out model.json --report loans.html
  weigh predict model.json applications.csv
  weigh check model.json next-month.csv
  weigh sequence 1 1 2 3 5 8 13 12 34 55 89 144

`weigh COMMAND --help` has the options and examples of each command.";

/// Finds the shortest readable rule behind data with errors, and says how far it can be trusted
#[derive(Parser)]
#[command(name = "weigh", bin_name = "weigh", version, max_term_width = 100, after_help = EXAMPLES)]
#[command(next_help_heading = "Common options")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print JSON in place of text
    #[arg(long, global = true)]
    json: bool,

    /// The chance that a stated bound is wrong
    #[arg(long, global = true, value_name = "RISK")]
    #[arg(default_value = "0.05", value_parser = parse_risk, allow_negative_numbers = true)]
    delta: Risk,

    /// How many threads to use; the result is the same [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

fn parse_risk(text: &str) -> Result<Risk, &'static str> {
    let risk = parse::number(text, Risk::new);
    risk.ok_or("give a number above 0 and at most 0.5, such as 0.05 for 95% confidence")
}

fn main() -> ExitCode {
    let cli = Cli::parse_from(commands::shield_terms(std::env::args_os()));
    let mut cx = Context {
        json: cli.json,
        risk: cli.delta,

        out: Output::stdout(),
    };
    let ran = start_threads(cli.threads).and_then(|()| cli.command.run(&mut cx));
    let flushed = cx.out.flush().map_err(Failure::from);
    (ran.and(flushed)).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Without `--threads`, rayon starts its pool on first use, so a small job never pays for one.
fn start_threads(threads: Option<u16>) -> Result<(), Failure> {
    if let Some(threads) = threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .use_current_thread()
            .build_global()?;
    }
    Ok(())
}
