//! What a scene can say about its parts. Lengths are in metres, angles in degrees, and y is up.

use std::path::PathBuf;

use emberkit_core::flipbook::{NEAR_FADE, SOFTNESS};
use emberkit_core::params::Rgb;
use emberkit_core::samples::Shape;
use emberkit_core::skinning::Method;
use emberkit_core::{Size, Vec3, choice, params};

choice! {
    /// What a picture shows.
    pub enum Show {
        /// The lit scene.
        Color = "color",
        /// How much of the first light reaches each pixel, with no curve.
        Shadow = "shadow",
        /// The lit scene, tinted by cascade.
        Cascades = "cascades",
    }
}

choice! {
    /// What the models stand on.
    pub enum Floor {
        /// A floor, unless a model brings its own ground or camera.
        Auto = "auto",
        /// A floor.
        On = "on",
        /// Nothing.
        Off = "off",
    }
}

choice! {
    /// The point of a sprite that stands at its position.
    pub enum Pivot {
        /// The middle of the source frame.
        Middle = "middle",
        /// The lowest that the effect ever reaches.
        Base = "base",
    }
}

params! {
    /// The picture and its surroundings.
    pub struct StageParams {
        /// The picture's size. By default the backdrop's, or else 720 rows.
        pub size: Option<Size> = None;
        /// The lit scene; the sun's visibility from 0 to 255, with no curve; or the scene tinted by cascade.
        pub show: Show = Show::Color;
        /// A picture or a sequence that fills the frame behind everything. A floor then shows only its shadows.
        pub backdrop: Option<PathBuf> = None;
        /// A plain colour in place of the sky.
        pub background: Option<Rgb> = None, 0.0..=1.0;
        /// Leave out the sky, and keep alpha. A floor then shows only its shadows.
        pub transparent: bool = false;
        /// Whether there is a floor. By default there is, unless a model brings its own ground or camera.
        pub floor: Floor = Floor::Auto;
        /// The floor's height. By default that of the lowest point.
        pub floor_height: Option<f32> = None, -1e9..=1e9;
        /// The floor's colour, in sRGB.
        pub floor_color: Rgb = Rgb::new(0.82, 0.8, 0.77), 0.0..=1.0;
        /// How much light comes from the sky.
        pub ambient: f32 = 1.0, 0.0..=100.0;
        /// The fog's density: at 0.1, it hides about two thirds of what is ten metres away. It hides the sky too, but not a `background`.
        pub fog: f32 = 0.0, 0.0..=1000.0;
        /// The fog's colour, in sRGB.
        pub fog_color: Rgb = Rgb::new(0.6, 0.65, 0.7), 0.0..=1.0;
    }
}

params! {
    /// The camera. With none of these, a model's own camera is used if it has one.
    pub struct CameraParams {
        /// Where it is. By default far enough away to show everything.
        pub position: Option<Vec3> = None, -1e9..=1e9;
        /// What it looks at. By default the middle of everything.
        pub target: Option<Vec3> = None, -1e9..=1e9;
        /// The vertical field of view.
        pub fov: f32 = 35.0, 1.0..=170.0;
        /// Make it orthographic, with a view of this height.
        pub height: Option<f32> = None, 1e-6..=1e9;
        /// Carries it around its target, anticlockwise from above.
        pub orbit: f32 = 0.0, -1e6..=1e6;
        /// With no position: how far it looks down.
        pub elevation: f32 = 20.0, -89.0..=89.0;
        /// Divides its distance from the target.
        pub zoom: f32 = 1.0, 0.01..=1000.0;
    }
}

params! {
    /// The sun. With none of these, a model's own lights are used if it has any.
    pub struct SunParams {
        /// Where it stands: 0 is towards +z, and 90 towards +x.
        pub azimuth: f32 = -40.0, -1e6..=1e6;
        /// How high it stands.
        pub elevation: f32 = 45.0, -90.0..=90.0;
        /// Its colour, in sRGB.
        pub color: Rgb = Rgb::new(1.0, 0.96, 0.9), 0.0..=1.0;
        /// At 1, it alone makes a white surface that faces it white. At 0 there is no sun.
        pub intensity: f32 = 1.0, 0.0..=1000.0;
    }
}

params! {
    /// A spot light, which casts shadows.
    pub struct SpotParams {
        /// Where it is.
        pub position: Vec3 = Vec3::new(2.0, 4.0, 2.0), -1e9..=1e9;
        /// What it points at.
        pub target: Vec3 = Vec3::ZERO, -1e9..=1e9;
        /// The cone's full width.
        pub angle: f32 = 60.0, 1.0..=160.0;
        /// Its colour, in sRGB.
        pub color: Rgb = Rgb::WHITE, 0.0..=1.0;
        /// At 1, it alone makes a white surface at its target white.
        pub intensity: f32 = 1.0, 0.0..=1000.0;
        /// Where its light ends. By default it does not.
        pub range: Option<f32> = None, 1e-6..=1e9;
    }
}

params! {
    /// A point light. It casts shadows towards the models.
    pub struct LampParams {
        /// Where it is.
        pub position: Vec3 = Vec3::new(2.0, 2.0, 2.0), -1e9..=1e9;
        /// Its colour, in sRGB.
        pub color: Rgb = Rgb::WHITE, 0.0..=1.0;
        /// At 1, it alone makes a white surface one metre away white.
        pub intensity: f32 = 10.0, 0.0..=1e9;
        /// Where its light ends. By default it does not.
        pub range: Option<f32> = None, 1e-6..=1e9;
    }
}

params! {
    /// A model, from a file or a built-in shape.
    pub struct ModelParams {
        /// A .glb or .gltf file.
        pub file: Option<PathBuf> = None;
        /// A shape one metre wide, in place of a file.
        pub shape: Option<Shape> = None;
        /// Where its origin is.
        pub position: Vec3 = Vec3::ZERO, -1e9..=1e9;
        /// Its turns about x, then y, then z.
        pub rotation: Vec3 = Vec3::ZERO, -1e6..=1e6;
        /// Its scale along its own axes.
        pub scale: Vec3 = Vec3::ONE, -1e9..=1e9;
        /// Multiplies its colours, in sRGB.
        pub color: Rgb = Rgb::WHITE, 0.0..=1.0;
        /// Replaces its materials' roughness.
        pub roughness: Option<f32> = None, 0.0..=1.0;
        /// Replaces its materials' metalness.
        pub metallic: Option<f32> = None, 0.0..=1.0;
        /// How much light it gives off in its own colour.
        pub glow: f32 = 0.0, 0.0..=1000.0;
        /// How joints are blended. By default with centers of rotation if the file has them, and else linearly.
        pub method: Option<Method> = None;
        /// The animation's name, or its number from 0. By default the first, with any that move other things. It repeats.
        pub animation: Option<String> = None;
        /// How fast the animation plays.
        pub speed: f64 = 1.0, -1000.0..=1000.0;
        /// Seconds into the animation at time zero.
        pub offset: f64 = 0.0, -1e9..=1e9;
    }
}

params! {
    /// A flipbook on a square that faces the camera.
    pub struct SpriteParams {
        /// A flipbook.json, or the folder that holds it.
        pub flipbook: Option<PathBuf> = None;
        /// Show this extra pass alone. Otherwise an emission pass is added, and six-way maps or normals are lit.
        pub pass: Option<String> = None;
        /// Where its pivot is.
        pub position: Vec3 = Vec3::ZERO, -1e9..=1e9;
        /// Its pivot: the middle of the source frame, or the base of the effect.
        pub pivot: Pivot = Pivot::Middle;
        /// Turn it only about the vertical.
        pub upright: bool = false;
        /// Its height.
        pub height: f32 = 1.0, 0.0..=1e9;
        /// Its turn on the screen, anticlockwise.
        pub rotation: f32 = 0.0, -1e6..=1e6;
        /// The time at which it starts to play. A one-shot holds its first key until then, and its last when it is done.
        pub start: f64 = 0.0, -1e9..=1e9;
        /// How fast it plays: 0.1 is ten times slower.
        pub speed: f64 = 1.0, -1000.0..=1000.0;
        /// Its position in keys, in place of `start` and `speed`.
        pub at: Option<f64> = None, -1e9..=1e9;
        /// Multiplies its colour, in sRGB.
        pub color: Rgb = Rgb::WHITE, 0.0..=1.0;
        /// Multiplies its light.
        pub brightness: f32 = 1.0, 0.0..=1000.0;
        /// Multiplies its emission.
        pub emission: f32 = 1.0, 0.0..=1000.0;
        /// How far in front of a surface it starts to fade, in heights of its quad. At 0 it meets it in a line.
        pub softness: f32 = SOFTNESS, 0.0..=10.0;
        /// How near the camera it starts to fade, in heights of its quad. It is gone at half that.
        pub near_fade: f32 = NEAR_FADE, 0.0..=10.0;
        /// Fades it out.
        pub opacity: f32 = 1.0, 0.0..=1.0;
        /// Add its light, and hide nothing.
        pub additive: bool = false;
        /// Play it without its motion vectors, for comparison.
        pub cross_fade: bool = false;
    }
}

params! {
    /// A plume of hot air. What is seen through it ripples as the scene's haze effect says.
    pub struct EmitterParams {
        /// Where it rises from.
        pub position: Vec3 = Vec3::ZERO, -1e9..=1e9;
        /// Its height. It is about half as wide.
        pub height: f32 = 2.0, 0.0..=1e9;
        /// Multiplies the ripple.
        pub strength: f32 = 1.0, 0.0..=10.0;
    }
}
