//! Each library entry point. A pass is timed from `new` to the end of its first frame, and then for a second frame.

use emberkit_bake::flipbook::{Sources, bake};
use emberkit_core::effects::{Clock, Effect};
use emberkit_core::flipbook::{Blend, Format, Params};
use emberkit_core::skinning::Method;
use emberkit_core::{FrameSource, Image, Mat4, SourceError, Unwatched, Vec3, Vec4};
use emberkit_export::translate::{Language, Translated};
use emberkit_files::flipbook::{Manifest, Opened};
use emberkit_files::gltf::Gltf;
use emberkit_files::input::{Input, InputParams};
use emberkit_files::{Output, image};
use emberkit_gpu::texels::Texels;
use emberkit_gpu::{Stage, effects, flipbook, resources, skinning};
use emberkit_scene::description::Description;
use emberkit_scene::{Compositor, Depth, Gpu, Moment, Renderer, Scene};

use crate::Table;
use crate::inputs::Inputs;

type Result<T = ()> = std::result::Result<T, SourceError>;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

pub fn time(inputs: &Inputs, table: &mut Table) -> Result {
    let gpu = table.time("scene::Gpu::new", Gpu::new)?;
    [flipbooks, models, pictures, scenes].into_iter().try_for_each(|group| group(inputs, table, &gpu))
}

/// `draw` gets what `new` makes.
fn pass<T>(
    table: &mut Table,
    name: &str,
    gpu: &Gpu,
    new: impl FnOnce() -> T,
    draw: impl Fn(&mut T, &mut wgpu::CommandEncoder),
) -> Result {
    let mut made = table.time(&format!("{name}, first frame"), || {
        let mut made = new();
        gpu.run(|encoder| draw(&mut made, encoder)).map(|()| made)
    })?;
    Ok(table.time(&format!("{name}, next frame"), || gpu.run(|encoder| draw(&mut made, encoder)))?)
}

fn target(inputs: &Inputs, gpu: &Gpu, stage: Stage) -> wgpu::TextureView {
    resources::texture(&gpu.device, &resources::plain(inputs.scale.picture, FORMAT, stage.usage()))
}

fn flipbooks(inputs: &Inputs, table: &mut Table, gpu: &Gpu) -> Result {
    let input = table.time("files::Input::open", || Input::open(&inputs.path("frames"), &InputParams::default()))?;
    let frames: Result<Vec<Image>> = table
        .time("files::Input::frame, each in turn", || (0..input.count()).map(|index| input.frame(index)).collect());
    let (frames, params) = (frames?, Params { frames: Some(9), ..Params::default() });
    let book = table.time("bake::flipbook::bake", || bake(&Sources::new(&frames), &params, &Unwatched))?.flipbook;
    table.time("core::Flipbook::picture", || book.picture(2.5, Blend::Motion));
    let output = Output::new(&inputs.path("written"), [])?;
    table.time("files::Manifest::write", || Manifest::new(&book, "swirl", Format::Png).write(&book, None, &output))?;
    table.time("files::Opened::open", || Opened::open(&inputs.path("book")))?;

    let target = target(inputs, gpu, Stage::Fragment);
    let new = || {
        let sprites =
            flipbook::Sprites::new(&gpu.device, &flipbook::Config { target_format: FORMAT, depth: None, samples: 1 });
        (sprites.upload(&gpu.queue, &book, None), sprites)
    };
    let view = flipbook::View { view: Mat4::IDENTITY, projection: Mat4::IDENTITY, light: Vec4::ZERO };
    pass(table, "gpu::Sprites", gpu, new, |(sheets, sprites), encoder| {
        let mut pass = resources::begin(encoder, "sprites", Some(resources::cleared(&target)), None);
        sprites.draw(&mut pass, sheets, &view, &[flipbook::Sprite::new(Vec3::Z / 2.0, 2.0, 2.5)]);
    })
}

fn models(inputs: &Inputs, table: &mut Table, gpu: &Gpu) -> Result {
    let mut model = table.time("files::Gltf::open and model", || Gltf::open(&inputs.path("rig.gltf"))?.model())?;
    table.time("bake::skinning::bake_model", || emberkit_bake::skinning::bake_model(&mut model));
    let pose = model.pose(model.animations.first(), 1.0);
    table.time("core::Model::place", || model.place(&pose, Method::Centers));

    let joints = resources::buffer(&gpu.device, wgpu::BufferUsages::STORAGE, &model.joints(0, &pose));
    let mesh = table.time("gpu::skinning::Mesh::new", || skinning::Mesh::new(&gpu.device, &model.meshes[0][0]))?;
    let new = || skinning::Skinning::new(&gpu.device, &skinning::Config { method: Method::Centers });
    pass(table, "gpu::Skinning", gpu, new, |skinning, encoder| skinning.encode(encoder, &joints, &[&mesh]))
}

fn pictures(inputs: &Inputs, table: &mut Table, gpu: &Gpu) -> Result {
    let photo = table.time("files::image::read", || image::read(&inputs.path("photo.png"), &image::Layer::Beauty))?;
    for name in ["a.png", "a.jpg", "a.tga", "a.exr"] {
        table.time(&format!("files::image::encode, {name}"), || image::encode(name, &photo))?;
    }
    table.time("export::Translated::new", || Translated::new("haze", Language::Hlsl).file());

    let stage = if gpu.is_software() { Stage::Fragment } else { Stage::Compute };
    let (source, target) = (Texels::light(photo).upload(&gpu.device, &gpu.queue), target(inputs, gpu, stage));
    let new = || effects::Effects::new(&gpu.device, &effects::Config { stage, ..effects::Config::new(FORMAT) });
    pass(table, "gpu::Effects, all four", gpu, new, |effects, encoder| {
        effects.encode(encoder, &effects::Views::new(&source, &target), Clock::at(1.0), &Effect::all());
    })
}

fn scenes(inputs: &Inputs, table: &mut Table, gpu: &Gpu) -> Result {
    let mut description = table.time("scene::Description::read", || Description::read(&inputs.path("scene.toml")))?;
    description.stage.base.size = Some(inputs.scale.picture);
    let scene = table.time("scene::Scene::open", || Scene::open(description, Depth::Bytes))?;
    let world = scene.world.as_ref().ok_or("the scene has models")?;
    let new = || (Renderer::new(gpu, world, scene.size, Depth::Bytes), 0.0);
    pass(table, "gpu::Shadows", gpu, new, |(renderer, seconds), encoder| {
        *seconds += 1.0;
        renderer.encode_shadows(encoder, world, &world.shot(*seconds)).expect("the limb is small");
    })?;
    let at = |seconds| Moment { clock: Clock::at(seconds), frame: 0 };
    let compositor = table.time("scene::Compositor, first frame", || {
        Compositor::new(gpu, &scene, Depth::Bytes)
            .and_then(|compositor| compositor.draw(&scene, at(0.0)).map(|_| compositor))
    })?;
    table.time("scene::Compositor, next frame", || compositor.draw(&scene, at(1.0))).map(drop)
}
