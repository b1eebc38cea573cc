//! The passes on a real adapter, and the kernels in other shading languages. With no adapter these fail.

mod bloom;
mod edges;
mod effects;
mod haze;
mod helpers;
mod shadows;
mod skinning;
mod translation;
