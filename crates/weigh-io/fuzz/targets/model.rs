//! A saved table model or profile that loads must print and predict.

#![no_main]

use jiff::civil::date;
use weigh_io::saved::{Kind, Saved, SavedModel, SavedProfiles};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    weigh_fuzz::mutate_json(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(saved) = Saved::from_bytes("input", bytes) else {
        return;
    };
    if let Ok(SavedModel { model, .. }) = saved.load(Kind::TableModel) {
        weigh_fuzz::use_model(&model);
    }
    if let Ok(SavedProfiles { profiles, .. }) = saved.load(Kind::Profile) {
        for profile in profiles.meters.values() {
            for time in weigh_fuzz::times(date(2025, 3, 3).at(0, 0, 0, 0)) {
                assert!(profile.predict(time).prediction.is_finite());
            }
        }
    }
});
