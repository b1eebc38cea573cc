//! Times every command and library entry point on a small and a large input that nothing was tuned to.
//!
//! `cargo bench --bench breadth [WORD]` runs the jobs whose names have that word. `EMBERKIT` names another build of the command.

mod commands;
mod inputs;
mod library;

use std::time::Instant;

use anyhow::Result;

use self::inputs::{Inputs, SCALES};

/// Each job's seconds, at each scale.
struct Table {
    wanted: String,
    rows: Vec<(String, Vec<f64>)>,
}

impl Table {
    fn wants(&self, name: &str) -> bool {
        name.contains(&self.wanted)
    }

    /// Runs `job` once: a user waits for start-up, cold caches and shader compilation too.
    fn time<T>(&mut self, name: &str, job: impl FnOnce() -> T) -> T {
        let (start, result) = (Instant::now(), job());
        let seconds = start.elapsed().as_secs_f64();
        match self.rows.iter_mut().find(|row| row.0 == name) {
            Some(row) => row.1.push(seconds),
            None => self.rows.push((name.into(), vec![seconds])),
        }
        result
    }
}

fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let mut table = Table { wanted, rows: Vec::new() };
    for scale in SCALES {
        let inputs = Inputs::new(scale)?;
        commands::time(&inputs, &mut table)?;
        if table.wanted.is_empty() || table.wanted.contains("::") {
            library::time(&inputs, &mut table).map_err(anyhow::Error::from_boxed)?;
        }
    }
    println!("   small    large  (seconds)");
    for (name, times) in table.rows.iter().filter(|row| table.wants(&row.0)) {
        let [small, large] = [0, 1].map(|at| times.get(at).map_or(String::new(), |seconds| format!("{seconds:.3}")));
        println!("{small:>8} {large:>8}  {name}");
    }
    Ok(())
}
