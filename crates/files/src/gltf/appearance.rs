//! Reads materials, textures, cameras and lights. A value of the wrong type counts as absent.

use emberkit_core::model::{Appearance, Coverage, Lamp, LampKind, Lens, Material, Model, Surface, TextureUse, Wrap};
use emberkit_core::{Alpha, Image, Transfer};
use glam::{Affine2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use serde_json::Value;

use super::model::get;
use super::{Gltf, bad, list_of, number};
use crate::error::Problem;

fn float(value: &Value, default: f32) -> f32 {
    value.as_f64().map(|value| value as f32).filter(|value| value.is_finite()).unwrap_or(default)
}

fn floats<const N: usize>(value: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|at| float(&value[at], default))
}

/// An image of the file, as one material slot reads it.
#[derive(Clone, Copy, PartialEq)]
struct Wanted {
    image: usize,
    transfer: Transfer,
    alpha: Alpha,
}

pub fn read(gltf: &Gltf, model: &Model) -> Result<Appearance, Problem> {
    let json = &gltf.json;
    let mut wanted = Vec::new();
    let materials = list_of(&json["materials"]).iter().map(|entry| material(json, entry, &mut wanted));
    let materials: Vec<Material> = materials.chain([Ok(Material::default())]).collect::<Result<_, _>>()?;
    let mesh = |(mesh, primitives): (&Value, &Vec<_>)| {
        let surface = |(entry, primitive)| surface(gltf, entry, primitive, &materials);
        list_of(&mesh["primitives"]).iter().zip(primitives).map(surface).collect()
    };
    let mut appearance = Appearance {
        surfaces: list_of(&json["meshes"]).iter().zip(&model.meshes).map(mesh).collect::<Result<_, _>>()?,
        images: wanted.into_par_iter().map(|wanted| image(gltf, wanted)).collect::<Result<_, _>>()?,
        materials,
        ..Appearance::default()
    };
    for node in model.descendants(model.roots.clone()) {
        let entry = &json["nodes"][node];
        if let Some(camera) = number(&entry["camera"]) {
            appearance.cameras.push((node, lens(get(list_of(&json["cameras"]), camera, "camera")?)));
        }
        if let Some(light) = number(&entry["extensions"]["KHR_lights_punctual"]["light"]) {
            let lights = list_of(&json["extensions"]["KHR_lights_punctual"]["lights"]);
            appearance.lamps.push((node, lamp(get(lights, light, "light")?)));
        }
    }
    Ok(appearance)
}

fn surface(
    gltf: &Gltf,
    entry: &Value,
    primitive: &emberkit_core::model::Primitive,
    materials: &[Material],
) -> Result<Surface, Problem> {
    let attribute =
        |name: &str| match number(&entry["attributes"][name]).map(|accessor| gltf.floats(accessor)).transpose()? {
            Some((values, width)) if width >= 2 && values.len() == width * primitive.vertices.positions.len() => {
                Ok((values, width))
            }
            Some(_) => Err(bad(format!("{name} does not match POSITION"))),
            None => Ok((Vec::new(), 1)),
        };
    let ((colors, color_width), (uvs, uv_width)) = (attribute("COLOR_0")?, attribute("TEXCOORD_1")?);
    let color = |channels: &[f32]| Vec4::from(std::array::from_fn(|at| channels.get(at).copied().unwrap_or(1.0)));
    let default = materials.len() - 1;
    Ok(Surface {
        material: number(&entry["material"])
            .map_or(Ok(default), |index| get(&materials[..default], index, "material").map(|_| index))?,
        colors: colors.chunks(color_width).map(color).collect(),
        second_uvs: uvs.chunks(uv_width).map(Vec2::from_slice).collect(),
    })
}

fn material(json: &Value, entry: &Value, wanted: &mut Vec<Wanted>) -> Result<Material, Problem> {
    let (pbr, extensions) = (&entry["pbrMetallicRoughness"], &entry["extensions"]);
    let coverage = match entry["alphaMode"].as_str() {
        Some("MASK") => Coverage::Mask(float(&entry["alphaCutoff"], 0.5)),
        Some("BLEND") => Coverage::Blend,
        _ => Coverage::Opaque,
    };
    let (color, color_texture, metallic, roughness) = match &extensions["KHR_materials_pbrSpecularGlossiness"] {
        Value::Null => (
            &pbr["baseColorFactor"],
            &pbr["baseColorTexture"],
            float(&pbr["metallicFactor"], 1.0),
            float(&pbr["roughnessFactor"], 1.0),
        ),
        older => {
            (&older["diffuseFactor"], &older["diffuseTexture"], 0.0, 1.0 - 0.5 * float(&older["glossinessFactor"], 1.0))
        }
    };
    let mut slot =
        |usage: &Value, transfer, alpha| texture(json, usage, |image| place(wanted, Wanted { image, transfer, alpha }));
    Ok(Material {
        color: floats(color, 1.0).into(),
        emission: Vec3::from(floats(&entry["emissiveFactor"], 0.0))
            * float(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0),
        metallic,
        roughness,
        normal_scale: float(&entry["normalTexture"]["scale"], 1.0),
        occlusion_strength: float(&entry["occlusionTexture"]["strength"], 1.0),
        coverage,
        is_double_sided: entry["doubleSided"] == true,
        is_unlit: !extensions["KHR_materials_unlit"].is_null(),
        textures: [
            slot(
                color_texture,
                Transfer::Srgb,
                if coverage == Coverage::Opaque { Alpha::Premultiplied } else { Alpha::Straight },
            )?,
            slot(&entry["emissiveTexture"], Transfer::Srgb, Alpha::Premultiplied)?,
            slot(&pbr["metallicRoughnessTexture"], Transfer::Linear, Alpha::Premultiplied)?,
            slot(&entry["normalTexture"], Transfer::Linear, Alpha::Premultiplied)?,
            slot(&entry["occlusionTexture"], Transfer::Linear, Alpha::Premultiplied)?,
        ],
    })
}

fn place(list: &mut Vec<Wanted>, wanted: Wanted) -> usize {
    list.iter().position(|&listed| listed == wanted).unwrap_or_else(|| {
        list.push(wanted);
        list.len() - 1
    })
}

fn texture(
    json: &Value,
    usage: &Value,
    place_of_image: impl FnOnce(usize) -> usize,
) -> Result<Option<TextureUse>, Problem> {
    let Some(index) = number(&usage["index"]) else { return Ok(None) };
    let entry = get(list_of(&json["textures"]), index, "texture")?;
    let Some(image) = number(&entry["extensions"]["EXT_texture_webp"]["source"]).or(number(&entry["source"])) else {
        let cure = "has textures that are compressed for a GPU; export it with PNG, JPEG or WebP textures";
        return if entry["extensions"].is_null() { Ok(None) } else { Err(Problem::Unsupported(cure.into())) };
    };
    let sampler = number(&entry["sampler"]).map_or(&Value::Null, |sampler| &json["samplers"][sampler]);
    let wrap = |key: &str| match number(&sampler[key]) {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let moved = &usage["extensions"]["KHR_texture_transform"];
    let [scale, offset] = [floats(&moved["scale"], 1.0), floats(&moved["offset"], 0.0)].map(Vec2::from);
    Ok(Some(TextureUse {
        image: place_of_image(image),
        uses_second_uvs: number(&moved["texCoord"]).or(number(&usage["texCoord"])) == Some(1),
        // Its angle runs anticlockwise in a space whose v points down.
        transform: Affine2::from_scale_angle_translation(scale, -float(&moved["rotation"], 0.0), offset),
        wrap: ["wrapS", "wrapT"].map(wrap),
        is_pixelated: sampler["magFilter"] == 9728,
    }))
}

fn image(gltf: &Gltf, Wanted { image: index, transfer, alpha }: Wanted) -> Result<Image, Problem> {
    let entry = get(list_of(&gltf.json["images"]), index, "image")?;
    let bytes = match (entry["uri"].as_str(), number(&entry["bufferView"])) {
        (Some(uri), _) => gltf.image_at(index, uri)?,
        (None, view) => gltf.view(view.ok_or_else(|| bad(format!("image {index} has no data")))?)?.to_vec(),
    };
    // glTF says to ignore any colour space that the image declares.
    let decoded = crate::image::decode(&bytes, None).map(|decoded| decoded.image);
    Ok(Image { transfer, alpha, ..decoded.map_err(|problem| bad(format!("image {index} {problem}")))? })
}

fn lens(entry: &Value) -> Lens {
    let positive = |value: &Value| Some(float(value, 0.0).abs()).filter(|&value| value > 0.0);
    let (flat, deep) = (&entry["orthographic"], &entry["perspective"]);
    match positive(&flat["ymag"]) {
        Some(half) => Lens {
            height: 2.0 * half,
            is_orthographic: true,
            aspect: positive(&flat["xmag"]).map(|across| across / half),
        },
        None => Lens {
            height: positive(&deep["yfov"]).unwrap_or(0.7).min(3.0),
            is_orthographic: false,
            aspect: positive(&deep["aspectRatio"]),
        },
    }
}

fn lamp(entry: &Value) -> Lamp {
    let cone = [
        float(&entry["spot"]["innerConeAngle"], 0.0),
        float(&entry["spot"]["outerConeAngle"], std::f32::consts::FRAC_PI_4),
    ];
    Lamp {
        kind: match entry["type"].as_str() {
            Some("directional") => LampKind::Sun,
            Some("spot") => LampKind::Spot(cone),
            _ => LampKind::Point,
        },
        light: Vec3::from(floats(&entry["color"], 1.0)) * float(&entry["intensity"], 1.0),
        range: Some(float(&entry["range"], 0.0)).filter(|&range| range > 0.0),
    }
}
