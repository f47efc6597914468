//! A fleet's state of version 1 that opens must go on learning, and save again.

#![no_main]

use jiff::civil::date;
use weigh_io::Source;
use weigh_io::meters::{Job, learn};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    weigh_fuzz::mutate_json(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let state = std::env::temp_dir().join(format!("weigh-fuzz-{}.state", std::process::id()));
    std::fs::write(&state, bytes).unwrap();
    let rows: String = weigh_fuzz::times(date(2025, 3, 20).at(0, 0, 0, 0))
        .map(|time| format!("{time},{}\n", time.hour()))
        .collect();
    let readings = Source::bytes("readings", format!("time,load\n{rows}"));
    let job = Job {
        state: Some(state.clone()),
        ..Job::default()
    };
    if let Ok(mut run) = learn(&readings, &job) {
        serde_json::to_string(&run.outcomes).unwrap();
        run.commit().unwrap();
        learn(&readings, &job).unwrap();
    }
    std::fs::remove_file(state).unwrap();
});
