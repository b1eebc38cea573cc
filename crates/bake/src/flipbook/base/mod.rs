//! What every stage shares: the inputs, pictures and vector fields, and the solver that both the flow and the fit use.

pub mod appearance;
pub mod dilate;
pub mod field;
pub mod layers;
pub mod linearize;
pub mod occupancy;
pub mod pyramid;
pub mod relax;
pub mod simd;
pub mod sources;
