//! Scenes on a real adapter. With no adapter these fail.

mod helpers;
mod reports;
mod score;
mod shadows;
