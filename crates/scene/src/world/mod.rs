//! The three-dimensional part of a scene, on the CPU: what it holds, where that is at an instant, and how it is framed.

mod bounds;
mod camera;
mod lights;
mod shot;

use std::path::{Path, PathBuf};

use emberkit_core::flipbook::Flipbook;
use emberkit_core::model::{Animation, Appearance, Model, Pose};
use emberkit_core::samples::Shape;
use emberkit_core::{Mat4, Quat, Size, Vec3};
use emberkit_files::flipbook::Opened;
use emberkit_files::gltf::Gltf;
use emberkit_files::{FileError, Problem};

use self::bounds::Bounds;
use self::camera::ShadowFit;
pub use self::camera::{Camera, towards};

pub(crate) use self::shot::no_shadows;
pub use self::shot::{Part, Shot};
use crate::description::{Description, Floor, ModelParams};

/// How many instants stand for an animation when it is framed.
const SAMPLES: usize = 16;

/// A model that any number of a description's entries can show.
pub struct Asset {
    /// Its shape.
    pub model: Model,
    /// Its look.
    pub appearance: Appearance,
    source: (Option<PathBuf>, Option<Shape>),
    usual_animation: Animation,
}

/// Models, lights, sprites and a camera.
pub struct World {
    /// Its settings.
    pub description: Description,
    /// Its models. The first is the floor's.
    pub assets: Vec<Asset>,
    /// The asset that each of the description's models shows.
    pub asset_of_model: Vec<usize>,
    /// Its flipbooks, each with the one pass to show, if any.
    pub books: Vec<(Flipbook, Option<String>)>,
    /// Every file that it was made from.
    pub files: Vec<PathBuf>,
    book_of_sprite: Vec<usize>,
    bounds: Bounds,
    size: Size,
    shadow_fit: ShadowFit,
}

/// The place in `list` of the entry that `is_wanted`, which is made if it is missing.
fn find_or_add<T>(
    list: &mut Vec<T>,
    is_wanted: impl Fn(&T) -> bool,
    make: impl FnOnce() -> Result<T, FileError>,
) -> Result<usize, FileError> {
    list.iter().position(is_wanted).map_or_else(|| make().map(|made| list.push(made)).map(|()| list.len() - 1), Ok)
}

impl Asset {
    fn open(source: (Option<PathBuf>, Option<Shape>), files: &mut Vec<PathBuf>) -> Result<Self, FileError> {
        let (model, appearance) = match &source {
            (Some(path), _) => {
                let gltf = Gltf::open(path)?;
                files.extend(gltf.files.iter().cloned());
                let model = gltf.model()?;
                let appearance = gltf.appearance(&model)?;
                (model, appearance)
            }
            (None, shape) => shape.unwrap_or(Shape::Box).build(),
        };
        // Blender exports a scene as one animation for each object. A rig's clips move the same joints, so only the first plays.
        let (mut usual_animation, mut moved) = (Animation::default(), std::collections::HashSet::new());
        for animation in &model.animations {
            let targets = animation.channels.iter().map(|channel| (channel.node, channel.property as u8));
            if targets.clone().all(|target| !moved.contains(&target)) {
                moved.extend(targets);
                usual_animation.channels.extend(animation.channels.iter().cloned());
            }
        }
        Ok(Self { model, appearance, source, usual_animation })
    }

    #[cfg(feature = "centers")]
    pub(crate) fn bake_centers(&mut self) {
        for original in emberkit_bake::skinning::bake_model(&mut self.model) {
            self.appearance.surfaces.push(self.appearance.surfaces[original].clone());
        }
    }

    fn animation(&self, params: &ModelParams) -> Result<Option<&Animation>, String> {
        params
            .animation
            .as_ref()
            .map_or(Ok(Some(&self.usual_animation)), |wanted| self.model.animation(wanted).map(Some))
    }
}

fn open_book(path: &Path, pass: Option<&String>, files: &mut Vec<PathBuf>) -> Result<Flipbook, FileError> {
    let opened = Opened::open(path)?;
    opened.sheet(pass.map(String::as_str))?;
    files.extend(opened.files);
    Ok(opened.book)
}

impl World {
    /// Opens the models and flipbooks that `description` names. [`Self::fit`] must follow.
    pub(crate) fn open(description: Description) -> Result<Self, FileError> {
        let (mut files, mut books, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        let (mut asset_of_model, mut book_of_sprite) = (Vec::new(), Vec::new());
        let mut assets = vec![Asset::open((None, Some(Shape::Plane)), &mut files)?];
        for params in description.models.iter().map(|model| &model.base) {
            let source = (params.file.clone(), params.shape);
            let at =
                find_or_add(&mut assets, |asset| asset.source == source, || Asset::open(source.clone(), &mut files))?;
            let blame =
                |cause| Problem::Unsupported(cause).at(params.file.as_deref().unwrap_or(Path::new("the shape")));
            assets[at].animation(params).map_err(blame)?;
            let Asset { model, appearance, .. } = &assets[at];
            let meshes = model.descendants(model.roots.clone()).into_iter().filter_map(|node| model.nodes[node].mesh);
            if meshes.flat_map(|mesh| &model.meshes[mesh]).all(|primitive| primitive.triangles.is_empty())
                && (description.models.len() == 1 || appearance.cameras.is_empty() && appearance.lamps.is_empty())
            {
                return Err(blame("its scene shows no triangles; export it with the model in the scene".into()));
            }
            #[cfg(feature = "centers")]
            if params.method == Some(emberkit_core::skinning::Method::Centers)
                && params.method != Some(model.usual_method())
            {
                assets[at].bake_centers();
            }
            asset_of_model.push(at);
        }
        for params in description.sprites.iter().map(|sprite| &sprite.base) {
            let source = (params.flipbook.clone().unwrap_or_default(), params.pass.clone());
            let open = || {
                books.push((open_book(&source.0, source.1.as_ref(), &mut files)?, source.1.clone()));
                Ok(source.clone())
            };
            book_of_sprite.push(find_or_add(&mut sources, |known| *known == source, open)?);
        }
        let (bounds, size) = (Bounds::default(), Size::new(1, 1));
        Ok(Self {
            description,
            assets,
            asset_of_model,
            books,
            files,
            book_of_sprite,
            bounds,
            size,
            shadow_fit: ShadowFit::default(),
        })
    }

    /// Frames everything, over its whole animation, for pictures of `size`. Call it again after changing the description.
    pub fn fit(&mut self, size: Size) {
        self.size = size;
        self.bounds = Bounds::of(self);
        self.shadow_fit = self.fit_shadows();
    }

    pub(crate) fn rewrite(&mut self, description: Description) {
        let old = std::mem::replace(&mut self.description, description);
        // Bounds take every vertex of every pose, which is too slow for a camera that is being dragged.
        if (&old.models, &old.sprites) != (&self.description.models, &self.description.sprites) {
            self.bounds = Bounds::of(self);
        }
        self.shadow_fit = self.fit_shadows();
    }

    fn animation_of(&self, model: usize) -> Option<&Animation> {
        self.assets[self.asset_of_model[model]].animation(&self.description.models[model].base).ok()?
    }

    fn model_moves(&self, model: usize) -> bool {
        self.description.models[model].moves()
            || self.description.models[model].base.speed != 0.0
                && self.animation_of(model).is_some_and(|animation| animation.end() > 0.0)
    }

    /// Whether anything in it changes over time.
    pub fn moves(&self) -> bool {
        !self.description.sprites.is_empty() || self.instants().len() > 1
    }

    /// Instants that span every animation.
    fn instants(&self) -> Vec<f64> {
        let end = self.length();
        if end > 0.0 { (0..=SAMPLES).map(|at| end * at as f64 / SAMPLES as f64).collect() } else { vec![0.0] }
    }

    /// The seconds that its longest animation or set of keyframes takes.
    pub fn length(&self) -> f64 {
        let description = &self.description;
        let clips = (0..description.models.len()).filter(|&model| self.model_moves(model)).map(|model| {
            let (entry, clip) = (&description.models[model], self.animation_of(model).map_or(0.0, Animation::end));
            entry.end().max(f64::from(clip) / entry.base.speed.abs().max(1e-3))
        });
        let keyed = [description.stage.end(), description.shadows.end()]
            .into_iter()
            .chain(description.camera.iter().map(|camera| camera.end()))
            .chain(description.sun.iter().map(|sun| sun.end()));
        let keyed = keyed
            .chain(description.spots.iter().map(|spot| spot.end()))
            .chain(description.lamps.iter().map(|lamp| lamp.end()))
            .chain(description.sprites.iter().map(|sprite| sprite.end()));
        clips.chain(keyed).fold(0.0, f64::max)
    }

    /// The pose of the description's model number `model`, in a space whose zero is the world's `origin`.
    pub fn pose(&self, model: usize, seconds: f64, origin: Vec3) -> Pose {
        let (params, animation) = (self.description.models[model].at(seconds), self.animation_of(model));
        let (time, end) = (seconds * params.speed + params.offset, f64::from(animation.map_or(0.0, Animation::end)));
        let time = if (0.0..=end).contains(&time) || end == 0.0 { time } else { time.rem_euclid(end) };
        let mut pose = self.assets[self.asset_of_model[model]].model.pose(animation, time as f32);
        let [x, y, z] = params.rotation.to_array().map(f32::to_radians);
        let rotation = Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x);
        let place = Mat4::from_scale_rotation_translation(params.scale, rotation, params.position - origin);
        pose.world.iter_mut().for_each(|matrix| *matrix = place * *matrix);
        pose
    }

    /// The floor's height, if there is one.
    pub fn floor(&self, seconds: f64) -> Option<f32> {
        let stage = self.description.stage.at(seconds);
        let is_wanted = match stage.floor {
            Floor::Auto => {
                stage.floor_height.is_some()
                    || !self.description.models.is_empty() && !self.bounds.has_ground && self.own_camera().is_none()
            }
            floor => floor == Floor::On,
        };
        // A little lower, so that it does not fight with a model's own base.
        is_wanted.then(|| stage.floor_height.unwrap_or(self.bounds.low.y - 1e-3 * self.bounds.radius))
    }
}
