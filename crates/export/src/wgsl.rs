//! The kernels as WGSL files that need no other, and glue for Bevy.

use emberkit_files::FileError;

use crate::Contents;
use crate::folder::{Folder, fill, glue};
use crate::translate::whole_kernel;

/// The folder.
pub fn folder(contents: &Contents) -> Result<Folder, FileError> {
    let mut folder = Folder::default();
    let hosts = [
        ("flipbook", glue!("wgsl/flipbook.wgsl")),
        ("haze", glue!("wgsl/haze.wgsl")),
        ("edges", glue!("wgsl/edges.wgsl")),
        ("bloom", glue!("wgsl/bloom.wgsl")),
        ("skinning", ""),
        ("shadow", ""),
        ("tone", ""),
    ];
    hosts.into_iter().for_each(|(name, host)| folder.add(format!("{name}.wgsl"), whole_kernel(name).wgsl + host));
    for (name, glue) in [("flipbook", glue!("wgsl/bevy_flipbook.wgsl")), ("skinning", glue!("wgsl/bevy_skinning.wgsl"))]
    {
        folder.add(format!("bevy/assets/emberkit/{name}.wgsl"), fill(glue, &[("kernel", whole_kernel(name).wgsl)]));
    }
    let mut code = String::from(glue!("wgsl/bevy.rs"));
    if let Some(book) = contents.book.as_ref().map(crate::Book::in_bytes) {
        let files = book.files()?;
        code += &fill(glue!("wgsl/bevy_book.rs"), &book.values(&files));
        files.into_iter().for_each(|file| folder.add(format!("bevy/assets/emberkit/{}", file.name), file.bytes));
    }
    folder.add("bevy/src/emberkit.rs", code);
    folder.add("README.md", glue!("wgsl/README.md"));
    Ok(folder)
}
