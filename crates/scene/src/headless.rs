//! A GPU without a window.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use emberkit_core::{NoRoom, Raster, Size};
use emberkit_gpu::resources::size_of_view;

/// Why work could not be run.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    /// There is no adapter.
    #[error(
        "no graphics adapter was found; update the graphics driver or, on Linux without a GPU, install Mesa's software \
         one (`apt install mesa-vulkan-drivers`)"
    )]
    NoAdapter,
    /// The adapter's textures are too small.
    #[error("{size} is more than this adapter's limit of {limit} px a side; use a smaller picture")]
    TooLarge {
        /// The size that was needed.
        size: Size,
        /// The longest side that it allows.
        limit: u32,
    },
    /// The device has no room.
    #[error("the graphics device ran out of memory; use a smaller picture or smaller shadow maps")]
    OutOfMemory,
    /// The machine has no room.
    #[error("drawing this {0}; use a smaller picture")]
    NoRoom(#[from] NoRoom),
    /// The device refused or lost the work.
    #[error("the graphics device failed: {0}; update its driver, or set WGPU_BACKEND to vulkan or dx12 to try another")]
    Failed(String),
    /// A mesh is past its limits.
    #[error(transparent)]
    Mesh(#[from] emberkit_gpu::skinning::MeshError),
}

fn failed(cause: impl ToString) -> GpuError {
    GpuError::Failed(cause.to_string())
}

/// A device and its queue, with no optional feature but block compression.
#[derive(Debug)]
pub struct Gpu {
    /// For making resources.
    pub device: wgpu::Device,
    /// For writing to them.
    pub queue: wgpu::Queue,
    /// Which adapter it is.
    pub info: wgpu::AdapterInfo,
    /// Why the device was lost, or the first error that no [`Self::guard`] caught.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter, which may be a software one. wgpu's `WGPU_BACKEND` variable narrows the choice.
    pub fn new() -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| GpuError::NoAdapter)?;
        // A software driver is faster, and more exact, with sheets that were unpacked beforehand.
        let is_hardware = adapter.get_info().device_type != wgpu::DeviceType::Cpu;
        let blocks = if is_hardware { wgpu::Features::TEXTURE_COMPRESSION_BC } else { wgpu::Features::empty() };
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            required_features: adapter.features() & blocks,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(failed)?;
        let failure = Arc::new(OnceLock::new());
        let (lost, uncaught) = (failure.clone(), failure.clone());
        device.set_device_lost_callback(move |_, cause| _ = lost.set(format!("it was lost ({cause})")));
        device.on_uncaptured_error(Arc::new(move |error| _ = uncaught.set(error.to_string())));
        Ok(Self { device, queue, info: adapter.get_info(), failure })
    }

    /// Whether the adapter runs on the CPU.
    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Fails unless a texture can have `size`.
    pub fn check_size(&self, size: Size) -> Result<(), GpuError> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if size.longer() > limit as usize { Err(GpuError::TooLarge { size, limit }) } else { Ok(()) }
    }

    /// Runs `work` so that a mistake in its use of the device, a shader that the driver cannot compile, or a lost device is
    /// an error. wgpu itself panics on the last.
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [memory, driver, usage] =
            [OutOfMemory, Internal, Validation].map(|filter| self.device.push_error_scope(filter));
        let result = catch_unwind(AssertUnwindSafe(work));
        match ([usage, driver, memory].map(|scope| pollster::block_on(scope.pop())), self.failure.get()) {
            ([.., Some(_)], _) => Err(GpuError::OutOfMemory),
            (_, Some(cause)) => Err(failed(cause)),
            ([_, Some(error), _] | [Some(error), ..], _) => Err(failed(error)),
            _ => result.map_err(|panic| failed(panic.downcast_ref::<String>().map_or("it was lost", String::as_str))),
        }
    }

    /// Submits what `record` records, and returns without waiting for it.
    pub fn submit<T>(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> T,
    ) -> Result<(T, wgpu::SubmissionIndex), GpuError> {
        self.guard(|| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            (record(&mut encoder), self.queue.submit([encoder.finish()]))
        })
    }

    /// Submits what `record` records, and waits for it.
    pub fn run<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> Result<T, GpuError> {
        let (result, submission) = self.submit(record)?;
        self.wait(submission).map(|()| result)
    }

    /// How long the device takes over what `record` records, by the wall clock: some drivers' timestamps are wrong.
    pub fn time(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<Duration, GpuError> {
        let commands = self.guard(|| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            record(&mut encoder);
            encoder.finish()
        })?;
        // Leaves out the uploads that recording queued.
        self.run(|_| ())?;
        let start = Instant::now();
        self.wait(self.guard(|| self.queue.submit([commands]))?).map(|()| start.elapsed())
    }

    /// The contents of `buffer`, which must be usable as a copy's source.
    pub fn read<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer) -> Result<Vec<T>, GpuError> {
        let (copy, submission) = self.submit(|encoder| {
            let copy = self.readable(buffer.size());
            encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, buffer.size());
            copy
        })?;
        self.mapped(&copy, submission, bytemuck::pod_collect_to_vec)
    }

    /// Submits what `record` records, and then a copy of `view`'s pixels, which [`Self::finish_reading`] waits for.
    pub fn start_reading(
        &self,
        view: &wgpu::TextureView,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Result<Reading, GpuError> {
        let (texture, size) = (view.texture(), size_of_view(view));
        let pixel = texture.format().block_copy_size(None).unwrap_or_default();
        let row = (texture.width() * pixel).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let (buffer, submission) = self.submit(|encoder| {
            record(encoder);
            let buffer = self.readable(u64::from(row) * size.height as u64);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                texture.size(),
            );
            buffer
        })?;
        Ok(Reading { buffer, submission, size, row: row as usize })
    }

    /// The pixels, once they are there. `T` is one pixel of the texture's format.
    pub fn finish_reading<T: bytemuck::Pod + Send + Sync>(&self, reading: Reading) -> Result<Raster<T>, GpuError> {
        self.mapped(&reading.buffer, reading.submission, |bytes| {
            let mut pixels = bytemuck::zeroed_vec::<T>(reading.size.area());
            for (out, row) in pixels.chunks_mut(reading.size.width).zip(bytes.chunks(reading.row)) {
                let out: &mut [u8] = bytemuck::cast_slice_mut(out);
                out.copy_from_slice(&row[..out.len()]);
            }
            Raster::new(reading.size, pixels)
        })
    }

    fn readable(&self, size: u64) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn mapped<T>(
        &self,
        buffer: &wgpu::Buffer,
        after: wgpu::SubmissionIndex,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, GpuError> {
        let (sender, receiver) = std::sync::mpsc::channel();
        self.guard(|| buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result))))?;
        self.wait(after)?;
        // Another thread's wait may be the one that finishes the mapping.
        receiver.recv().map_err(failed)?.map_err(failed)?;
        Ok(read(&buffer.get_mapped_range(..).map_err(failed)?))
    }

    fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<(), GpuError> {
        self.guard(|| self.device.poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None }))?
            .map(drop)
            .map_err(failed)
    }
}

/// Pixels on their way back from the GPU.
#[derive(Debug)]
pub struct Reading {
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    size: Size,
    /// Bytes from one row to the next.
    row: usize,
}
