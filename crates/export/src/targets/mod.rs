//! A folder for each target, with its Rust beside its glue. A new one implements [`Target`] and joins [`ALL`].

mod godot;
mod three;
mod unity;
mod unreal;
pub(crate) mod web;
mod wgsl;

pub use self::godot::Godot;
pub use self::three::Three;
pub use self::unity::Unity;
pub use self::unreal::Unreal;
pub use self::web::Web;
pub use self::wgsl::Wgsl;
use crate::Target;

/// Every target.
pub const ALL: &[&dyn Target] = &[&Web, &Three, &Godot, &Unity, &Unreal, &Wgsl];

/// The target that users call `name`.
pub fn named(name: &str) -> Option<&'static dyn Target> {
    ALL.iter().copied().find(|target| target.layout().name == name)
}

/// For the glue's `#if`: 1 if this build's skinning kernel has centers of rotation, and else 0.
fn has_centers() -> u8 {
    emberkit_core::skinning::WGSL.contains("fn skin_about_center").into()
}
