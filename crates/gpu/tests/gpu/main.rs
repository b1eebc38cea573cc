//! The passes on a real adapter. With no adapter these fail.

mod bloom;
mod edges;
mod effects;
mod haze;
mod helpers;
mod shadows;
mod skinning;
mod sprites;
