//! Seeded damage to a file, and the check that a command survives it.

use std::process::Stdio;
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::helpers::*;

/// The inputs are tiny, so a run that reaches either of these has run away. A software driver alone takes 300 MB.
const PATIENCE: Duration = Duration::from_secs(120);
const MAX_KILOBYTES: u64 = 2_000_000;

/// The memory that a process holds, or none once it has ended.
fn kilobytes(system: &mut System, process: u32) -> u64 {
    let process = Pid::from_u32(process);
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[process]),
        true,
        ProcessRefreshKind::nothing().with_memory(),
    );
    system.process(process).map_or(0, |process| process.memory() / 1000)
}

impl Scratch {
    /// Checks that a command ends in a result or a plain error, and returns whether it was a result.
    fn survives(&self, arguments: &str, harm: &str) -> bool {
        let mut child = self
            .command(arguments)
            .args(takes_force(arguments).then_some("--force"))
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (start, mut system) = (Instant::now(), System::new().unwrap());
        assert!(kilobytes(&mut system, std::process::id()) > 0, "memory cannot be watched on this system");
        while child.try_wait().unwrap().is_none() {
            let peak = kilobytes(&mut system, child.id());
            if peak > MAX_KILOBYTES || start.elapsed() > PATIENCE {
                child.kill().unwrap();
                panic!("{arguments}, {harm}: ran away, with {peak} KB after {:?}", start.elapsed());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        let output = child.wait_with_output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        let is_plain = matches!(output.status.code(), Some(1 | 2))
            && message.starts_with("error: ")
            && !message.contains("device failed");
        assert!(output.status.success() || is_plain, "{arguments}, {harm}: {message}");
        output.status.success()
    }

    /// Runs `commands` on `file` as it is, and then on each copy that `change` makes and describes. `ROUNDS=50` in the
    /// environment makes fifty times as many.
    fn harm(&self, file: &str, commands: &[&str], rounds: usize, change: impl Fn(&mut Vec<u8>, &mut Random) -> String) {
        let (whole, mut random) = (fs::read(self.path(file)).unwrap(), Random(1));
        assert!(commands.iter().all(|command| self.survives(command, "whole")), "{file} fails before any harm");
        for _ in 0..rounds * std::env::var("ROUNDS").map_or(1, |times| times.parse().unwrap()) {
            let mut bytes = whole.clone();
            let harm = format!("{file}: {}", change(&mut bytes, &mut random));
            fs::write(self.path(file), bytes).unwrap();
            commands.iter().for_each(|command| _ = self.survives(command, &harm));
        }
        fs::write(self.path(file), whole).unwrap();
    }

    /// Cuts the file short, or changes a byte of its header or several anywhere.
    pub fn harm_bytes(&self, file: &str, commands: &[&str], rounds: usize) {
        self.harm(file, commands, rounds, |bytes, random| {
            let (length, seed) = (bytes.len(), random.0);
            match random.below(3) {
                0 => bytes.truncate(random.below(length)),
                1 => bytes[random.below(length.min(200))] = random.bits() as u8,
                _ => (0..8).for_each(|_| bytes[random.below(length)] = random.bits() as u8),
            }
            format!("from the seed {seed}")
        });
    }

    /// Puts an extreme number in place of one in a text file, which then still parses.
    #[cfg(feature = "gpu")]
    pub fn harm_numbers(&self, file: &str, commands: &[&str], rounds: usize) {
        const NUMBERS: [&str; 9] = ["0", "-1", "1e-30", "0.00001", "999", "900000", "1e9", "-1e9", "1e38"];
        self.harm(file, commands, rounds, |bytes, random| {
            let is_start = |&at: &usize| bytes[at].is_ascii_digit() && b" \"[(,".contains(&bytes[at - 1]);
            let starts: Vec<usize> = (1..bytes.len()).filter(is_start).collect();
            let (start, number) = (starts[random.below(starts.len())], NUMBERS[random.below(NUMBERS.len())]);
            let length = bytes[start..].iter().take_while(|byte| b"0123456789.".contains(byte)).count();
            bytes.splice(start..start + length, number.bytes());
            format!("{}{number}", String::from_utf8_lossy(&bytes[start.saturating_sub(40)..start]))
        });
    }

    /// Puts a value of any type in any place of a JSON file.
    pub fn harm_json(&self, file: &str, commands: &[&str], rounds: usize) {
        let values = json!([null, 0, 3, -1, 1e-30, 1e38, u32::MAX, "x", [], [1, 2], {}, true]);
        self.harm(file, commands, rounds, |bytes, random| {
            let mut json: Value = serde_json::from_slice(bytes).unwrap();
            let (all, value) = (places(&json, String::new()), &values[random.below(12)]);
            let place = &all[random.below(all.len())];
            *json.pointer_mut(place).unwrap() = value.clone();
            *bytes = json.to_string().into();
            format!("{place} = {value}")
        });
    }
}

/// The pointer to `value`, which lies `at`, and to everything within it.
fn places(value: &Value, at: String) -> Vec<String> {
    let within: Vec<(String, &Value)> = match value {
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), member)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        _ => Vec::new(),
    };
    within.into_iter().flat_map(|(key, inner)| places(inner, format!("{at}/{key}"))).chain([at.clone()]).collect()
}
