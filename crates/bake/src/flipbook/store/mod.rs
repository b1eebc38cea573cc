//! Stage 5: packs keys and vectors into sheets and textures, and checks how those play.

mod bc5;
mod bc7;
pub mod measure;
pub mod sheets;
mod texture;
