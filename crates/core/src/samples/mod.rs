//! Inputs that the demo, the tests and the benchmarks make for themselves.

mod explosion;
mod limb;
mod random;
mod shapes;
mod smoke;
mod solids;
mod volume;

pub use explosion::Explosion;
pub use limb::limb;
pub use random::Random;
pub use shapes::{disc, paint};
pub use smoke::Smoke;
pub use solids::Shape;
