//! A saved stream that loads must go on predicting and learning, and save again.

#![no_main]

use weigh_io::saved::{Saved, SavedStream, Seen};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    weigh_fuzz::mutate_json(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let loaded = Saved::from_bytes("input", bytes).and_then(|saved| SavedStream::load(&saved));
    let Ok(mut state) = loaded else {
        return;
    };
    let SavedStream { stream, seen, .. } = &mut state;
    stream.model().inspect(|model| weigh_fuzz::use_model(model));
    serde_json::to_string(&stream.standing()).unwrap();
    let table = weigh_fuzz::rows(stream.fields());
    let hash = Seen::hash(["a"].into_iter());
    seen.begin(Some("rows".into()), [hash].into_iter());
    for row in 0..table.rows() {
        let cells: Vec<_> = (0..table.columns().len())
            .map(|column| table.cell(row, column))
            .collect();
        _ = (
            seen.is_replaying(),
            seen.pass((row % 7 > 0).then_some(hash)),
            stream.predict_one(&cells),
        );
        _ = stream.learn_one(&cells, ["yes", "no", "new"][row % 3]);
    }
    serde_json::to_string(&stream.standing()).unwrap();
    state.to_bytes().unwrap();
});
