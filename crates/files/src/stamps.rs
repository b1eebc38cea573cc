//! Tells whether files have changed.

use std::fs::{self, Metadata};
use std::hash::Hash;
use std::path::PathBuf;

use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// Of their names, sizes and times. It is quick, but also changes if they are only touched or copied.
pub fn stamp_of(files: &[PathBuf]) -> String {
    let mut hasher = Xxh3::new();
    for file in files {
        let about = file.metadata().ok().map(|about| (about.len(), about.modified().ok(), last_touched(&about)));
        (file.file_name(), about).hash(&mut hasher);
    }
    format!("{:032x}", hasher.digest128())
}

/// Of their names and bytes.
pub fn digest_of(files: &[PathBuf]) -> String {
    let of_file = |file: &PathBuf| {
        let (name, bytes) = (file.file_name().unwrap_or_default(), fs::read(file).unwrap_or_default());
        [xxh3_128(name.as_encoded_bytes()), xxh3_128(&bytes)].map(u128::to_le_bytes)
    };
    let digests: Vec<_> = files.par_iter().map(of_file).collect();
    digest_of_text(digests.as_flattened().as_flattened())
}

/// Of any settings.
pub fn digest_of_text(text: impl AsRef<[u8]>) -> String {
    format!("{:032x}", xxh3_128(text.as_ref()))
}

/// A copy can keep its original's time of change, but not this.
fn last_touched(about: &Metadata) -> impl Hash + use<> {
    cfg_select! {
        unix => {{
            use std::os::unix::fs::MetadataExt;
            (about.ctime(), about.ctime_nsec())
        }}
        _ => { about.created().ok() }
    }
}
