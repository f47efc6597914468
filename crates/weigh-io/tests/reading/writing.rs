use std::fs;
use std::io::Write;

use weigh_io::saved::{self, Kind, Saved};
use weigh_io::{AtomicFile, CsvWriter, StateFile, check_writable, write_file};

#[test]
fn a_file_that_is_not_finished_leaves_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    fs::write(&path, "old").unwrap();
    for (finish, contents) in [(false, "old"), (true, "new")] {
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"new").and_then(|()| file.flush()).unwrap();
        if finish {
            file.commit().unwrap()
        } else {
            drop(file)
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), contents);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn what_a_killed_run_left_is_removed_by_the_next() {
    let folder = tempfile::tempdir().unwrap();
    for litter in [
        ".model.weigh-draft",
        ".state.weigh-draft",
        ".state.weigh-lock",
    ] {
        fs::write(folder.path().join(litter), "half").unwrap();
    }
    check_writable(folder.path().join("model")).unwrap();
    drop(StateFile::take(folder.path().join("state")).unwrap());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn writers_of_one_file_take_turns_and_one_of_them_wins_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("model");
    std::thread::scope(|scope| {
        for byte in 0..4 {
            scope.spawn(move || (0..10).for_each(|_| write_file(path, [byte; 20_000]).unwrap()));
        }
    });
    let written = fs::read(path).unwrap();
    assert_eq!(written, [written[0]; 20_000]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn runs_that_share_a_state_lose_no_update() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("state");
    let add_one = || {
        let state = StateFile::take(path).ok()?;
        let count = fs::read(path).map_or(0, |bytes| bytes[0]);
        state.write(&[count + 1]).ok()
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| std::iter::repeat_with(add_one).flatten().take(10).count());
        }
    });
    assert_eq!(fs::read(path).unwrap(), [40]);
}

#[cfg(unix)]
#[test]
fn a_state_is_private_unless_its_owner_gave_it_to_a_group() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    let state = StateFile::take(&path).unwrap();
    for (before, after) in [(None, 0o600), (Some(0o644), 0o600), (Some(0o640), 0o640)] {
        if let Some(mode) = before {
            fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        }
        state.write(b"rows").unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, after);
    }
    let link = folder.path().join("link");
    std::os::unix::fs::symlink(&path, &link).unwrap();
    let refusal = StateFile::take(&link).err().unwrap().to_string();
    assert!(refusal.contains("another run"), "{refusal}");
}

#[test]
fn a_spreadsheet_runs_no_text_as_a_formula() {
    let mut csv = CsvWriter::new(Vec::new());
    for text in ["=1+1", "@A1", "-1+A1", "-1", "+", "a,b"] {
        csv.text(text).unwrap();
    }
    csv.end_row().unwrap();
    assert_eq!(
        csv.into_inner().unwrap(),
        b"'=1+1,'@A1,'-1+A1,-1,+,\"a,b\"\n"
    );
}

#[test]
fn a_saved_file_says_why_it_cannot_be_opened() {
    let text = String::from_utf8(saved::to_bytes(Kind::StreamState, &7).unwrap()).unwrap();
    let load =
        |text: &str, kind| Saved::from_bytes("f", text).and_then(|file| file.load::<u8>(kind));
    assert_eq!(load(&format!("\u{feff}{text}"), Kind::StreamState), Ok(7));
    for (text, why) in [
        (&*text, "not a load profile"),
        (&text[..30], "damaged"),
        (
            &text.replace(&format!(":{},", saved::VERSION), ":99,"),
            "a newer weigh",
        ),
        ("a,b\n1,2\n", "not a model"),
    ] {
        let message = load(text, Kind::Profile).unwrap_err().to_string();
        assert!(message.contains(why), "{message}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_that_does_not_exist_yet_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let [link, circle] = ["link", "circle"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("model", &link).unwrap();
    write_file(&link, "rules").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(folder.path().join("model")).unwrap(), b"rules");
    std::os::unix::fs::symlink("circle", &circle).unwrap();
    assert!(write_file(&circle, "rules").is_err());
}

#[cfg(unix)]
#[test]
fn a_file_that_is_replaced_keeps_its_group() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    // Any group that this user may choose will do; with no other, the file keeps its first.
    let first = path.metadata().unwrap().gid();
    let other = (1..1100).find(|&group| group != first && chown(&path, None, Some(group)).is_ok());
    write_file(&path, "model").unwrap();
    StateFile::take(&path).unwrap().write(b"rows").unwrap();
    let file = path.metadata().unwrap();
    assert_eq!(
        (file.gid(), file.mode() & 0o777),
        (other.unwrap_or(first), 0o640)
    );
}
