//! Refuses a job that cannot fit in memory, before the system would end the process for it.

use std::sync::LazyLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Any machine has this many bytes, so a smaller job is spared asking the system.
const ALWAYS_THERE: usize = 256 << 20;

/// A job that needs more memory than this process can have.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("needs about {:.1} GB of memory, and the limit here is {:.1} GB", *needed as f64 / 1e9, *limit as f64 / 1e9)]
pub struct NoRoom {
    /// In bytes.
    pub needed: u64,
    /// In bytes: the machine's memory, or less in a container or under `ulimit`.
    pub limit: u64,
}

/// Fails unless `bytes` can fit. The limit does not depend on what else is running, so neither does the answer.
pub fn check_room(bytes: usize) -> Result<(), NoRoom> {
    static LIMIT: LazyLock<u64> = LazyLock::new(limit);
    let needed = bytes as u64;
    if bytes <= ALWAYS_THERE || needed <= *LIMIT { Ok(()) } else { Err(NoRoom { needed, limit: *LIMIT }) }
}

fn limit() -> u64 {
    let (Ok(mut system), own) = (System::new(), sysinfo::get_current_pid().ok()) else { return u64::MAX };
    system.refresh_memory();
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(own.as_slice()), false, memory);
    let process = own.and_then(|own| system.process(own));
    let container = process.and_then(|process| process.cgroup_limits()).map(|limits| limits.total_memory);
    #[cfg(target_os = "linux")]
    let addresses = rlimit::Resource::AS.get_soft().ok();
    #[cfg(not(target_os = "linux"))]
    let addresses: Option<u64> = None;
    let unmapped = addresses.map(|all| all.saturating_sub(process.map_or(0, |process| process.virtual_memory())));
    let machine = Some(system.total_memory()).filter(|&known| known > 0);
    [machine, container, unmapped].into_iter().flatten().min().unwrap_or(u64::MAX)
}
