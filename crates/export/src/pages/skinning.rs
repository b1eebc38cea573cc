//! The page that shows what a bake of centers gains.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};

/// What one method does to the worst spot.
pub struct SkinningMethod {
    /// Its name.
    pub name: String,
    /// The share of the volume that it keeps.
    pub kept: f32,
    /// A JPEG of the joint.
    pub close: Vec<u8>,
    /// The same as a heat map.
    pub heat: Vec<u8>,
    /// The whole model as a heat map.
    pub whole: Vec<u8>,
}

/// A rig's worst spot, with each method.
#[derive(Template)]
#[template(path = "pages/skinning.html")]
pub struct SkinningReport<'a> {
    /// The model's name.
    pub title: &'a str,
    /// Whether the bake was worth it.
    pub verdict: &'a str,
    /// Which joint it is, and in what pose.
    pub place: &'a str,
    /// The change of thickness at the heat map's ends, in percent.
    pub full_heat: f32,
    /// None if no skin is blended.
    pub methods: &'a [SkinningMethod],
}

impl SkinningReport<'_> {
    /// What every such page has, and a page of someone else's does not.
    pub const MARK: &'static str = r#"<meta name="generator" content="emberkit skin">"#;

    fn address(&self, jpeg: &[u8]) -> String {
        format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg))
    }
}
