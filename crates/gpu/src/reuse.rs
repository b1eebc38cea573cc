//! What lets a pass record frame after frame without making GPU objects.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wgpu::util::StagingBelt;

/// A buffer that is written from within an encoder. With queue writes, two calls in one submit would both get the later values.
#[derive(Debug)]
pub struct Upload {
    device: wgpu::Device,
    usage: wgpu::BufferUsages,
    made: Option<(wgpu::Buffer, StagingBelt)>,
    contents: Vec<u8>,
    /// Whether an encoder with those contents has run. One may be dropped instead.
    has_arrived: Arc<AtomicBool>,
}

impl Upload {
    /// The buffer is made on first use.
    pub fn new(device: &wgpu::Device, usage: wgpu::BufferUsages) -> Self {
        Self { device: device.clone(), usage, made: None, contents: Vec::new(), has_arrived: Arc::default() }
    }

    /// The buffer that holds contents of `size` bytes. Only a change of size makes another.
    pub fn buffer(&mut self, size: usize) -> &wgpu::Buffer {
        &self.sized(size as u64).0
    }

    fn sized(&mut self, size: u64) -> &mut (wgpu::Buffer, StagingBelt) {
        self.made.take_if(|(buffer, _)| buffer.size() != size);
        self.made.get_or_insert_with(|| {
            self.has_arrived.store(false, Ordering::Relaxed);
            let usage = self.usage | wgpu::BufferUsages::COPY_DST;
            let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
            (self.device.create_buffer(&descriptor), StagingBelt::new(self.device.clone(), size))
        })
    }

    /// Records filling the buffer, unless it holds `contents` already.
    pub fn write(&mut self, encoder: &mut wgpu::CommandEncoder, contents: &[impl bytemuck::Pod]) -> &wgpu::Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        if bytes != self.contents {
            bytes.clone_into(&mut self.contents);
            self.has_arrived = Arc::default();
        }
        let (size, has_arrived) = (bytes.len() as u64, self.has_arrived.clone());
        let (buffer, belt) = self.sized(size);
        if let Some(size) = wgpu::BufferSize::new(size).filter(|_| !has_arrived.load(Ordering::Relaxed)) {
            belt.write_buffer(encoder, buffer, 0, size).copy_from_slice(bytes);
            belt.finish_and_recall_on_submit(encoder);
            encoder.on_submitted_work_done(move || has_arrived.store(true, Ordering::Relaxed));
        }
        buffer
    }
}

/// What was made for the last few keys, such as a bind group for some textures.
#[derive(Debug)]
pub struct Recent<Key, Made>(Vec<(Key, Made)>);

impl<Key, Made> Default for Recent<Key, Made> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Key: PartialEq, Made: Clone> Recent<Key, Made> {
    /// Enough for a host that takes turns with its textures. More would keep those that it has let go of alive.
    const CALLS: usize = 3;

    /// What one of the last calls had for `key`, or else what `make` makes.
    pub fn get(&mut self, key: Key, make: impl FnOnce(&Key) -> Made) -> Made {
        let made = self.0.iter().find(|(own, _)| *own == key).map_or_else(|| make(&key), |(_, made)| made.clone());
        self.0.truncate(Self::CALLS - 1);
        self.0.insert(0, (key, made.clone()));
        made
    }
}
