//! BC5 for motion vectors. A block holds two channels, each as eight even steps between two ends.

/// The block for the red and green of 4x4 texels.
pub fn encode(texels: &[[u8; 4]; 16]) -> [u8; 16] {
    let [red, green] = [0, 1].map(|channel| encode_channel(texels.map(|texel| f32::from(texel[channel]))));
    (u128::from(green) << 64 | u128::from(red)).to_le_bytes()
}

fn encode_channel(values: [f32; 16]) -> u64 {
    let ramp = Ramp::fit(&values);
    let (low, high) = (ramp.low.round().clamp(0.0, 254.0), ramp.high.round().clamp(1.0, 255.0));
    // Only a first end above the second selects eight steps.
    let ramp = Ramp { low, high: high.max(low + 1.0) };
    // Code 0 is the high end and 1 the low end; 2 to 7 step down between them.
    let code = |value: f32| [1, 7, 6, 5, 4, 3, 2, 0_u64][ramp.step_of(value) as usize];
    values.iter().rev().fold(0, |codes, &value| codes << 3 | code(value)) << 16
        | (ramp.low as u64) << 8
        | ramp.high as u64
}

/// The values that one channel of a block can take.
#[derive(Clone, Copy)]
struct Ramp {
    low: f32,
    high: f32,
}

impl Ramp {
    /// The ramp with about the least squared error: steps and ends are improved in turn.
    fn fit(values: &[f32; 16]) -> Self {
        let (low, high) = values.iter().fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
        let error = |ramp: &Self| values.iter().map(|&v| (ramp.nearest(v) - v).powi(2)).sum::<f32>();
        let inset = (high - low) / 12.0;
        let starts = [(0.0, 0.0), (inset, 0.0), (0.0, inset), (inset, inset)]
            .map(|(up, down)| Self { low: low + up, high: high - down });
        let ramps = starts.map(|start| start.refit(values).refit(values)).map(|ramp| (error(&ramp), ramp));
        ramps.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(starts[0], |best| best.1)
    }

    /// The least-squares ends for the steps that `values` take now.
    fn refit(self, values: &[f32; 16]) -> Self {
        let steps = values.map(|value| self.step_of(value));
        let mean = |of: &dyn Fn(usize) -> f32| (0..16).map(of).sum::<f32>() / 16.0;
        let (step, value) = (mean(&|i| steps[i]), mean(&|i| values[i]));
        let variance = mean(&|i| (steps[i] - step).powi(2));
        if variance < 1e-3 {
            return self;
        }
        let slope = mean(&|i| (steps[i] - step) * (values[i] - value)) / variance;
        Self { low: value - slope * step, high: value + slope * (7.0 - step) }
    }

    fn step_of(&self, value: f32) -> f32 {
        ((value - self.low) * 7.0 / (self.high - self.low).max(1e-9) + 0.5).clamp(0.0, 7.0) as u8 as f32
    }

    fn nearest(&self, value: f32) -> f32 {
        self.low + (self.high - self.low) * self.step_of(value) / 7.0
    }
}
