//! glTF's materials: of each, its base colour and texture, its holes, and whether it is lit.

use std::collections::HashMap;

use glam::{BVec2, DAffine2, DVec2, DVec4};
use gltf::image::Source;
use gltf::material::{AlphaMode, Material};
use gltf::texture::{Info, WrappingMode};
use image::DynamicImage;

use super::Reader;
use super::container::Resource;
use crate::files::Files;
use crate::scene::{Color, Texture};
use crate::{Error, Result, srgb};

/// How the faces of one material look.
#[derive(Clone)]
pub(super) struct Look {
    /// Linear red, green and blue, and opacity. A texture has it in it already.
    pub color: DVec4,
    pub lit: bool,
    /// Counts in the model's textures.
    pub texture: Option<usize>,
    /// Which of a mesh's sets of texture coordinates it uses.
    pub uv_set: u32,
    transform: DAffine2,
    /// The image's size, and the axes along which it does not repeat.
    size: DVec2,
    clamped: BVec2,
}

impl Look {
    /// The place in its texture of a mesh's texture coordinates.
    pub fn texel(&self, uv: DVec2) -> DVec2 {
        let at = self.transform.transform_point2(uv) * self.size;
        let at = if at.is_finite() { at } else { DVec2::ZERO };
        DVec2::select(self.clamped, at.min(self.size - 1e-3).max(DVec2::ZERO), at)
    }
}

/// All that makes one texture of an image differ from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Recipe {
    image: usize,
    /// What multiplies red, green and blue, in sRGB.
    tint: [u8; 3],
    /// Texels less opaque than this are holes.
    cutoff: u8,
    mirrored: [bool; 2],
}

/// The materials that have been met.
#[derive(Default)]
pub(super) struct Materials {
    looks: HashMap<Option<usize>, Look>,
    /// The number of each texture and its image's size, unless that is missing.
    textures: HashMap<Recipe, Option<(usize, DVec2)>>,
}

impl Materials {
    pub fn look(
        &mut self,
        material: &Material,
        reader: &mut Reader,
        files: &mut Files,
    ) -> Result<Look> {
        if let Some(known) = self.looks.get(&material.index()) {
            return Ok(known.clone());
        }
        let base = material.pbr_metallic_roughness();
        let (factor, info) = match material.pbr_specular_glossiness() {
            Some(older) => (older.diffuse_factor(), older.diffuse_texture()),
            None => (base.base_color_factor(), base.base_color_texture()),
        };
        let mut look = Look {
            color: DVec4::from(factor.map(f64::from)),
            lit: !material.unlit(),
            texture: None,
            uv_set: 0,
            transform: DAffine2::IDENTITY,
            size: DVec2::ONE,
            clamped: BVec2::FALSE,
        };
        let cutoff = match material.alpha_mode() {
            AlphaMode::Opaque => {
                look.color.w = 1.0;
                0.0
            }
            AlphaMode::Mask => f64::from(material.alpha_cutoff().unwrap_or(0.5)) / look.color.w,
            AlphaMode::Blend => 0.5,
        };
        if cutoff > 1.0 {
            look.color.w = 0.0;
        } else if let Some(info) = info {
            self.add_texture(
                &mut look,
                &info,
                (cutoff * 255.0).ceil() as u8,
                reader,
                files,
            )?;
        }
        self.looks.insert(material.index(), look.clone());
        Ok(look)
    }

    fn add_texture(
        &mut self,
        look: &mut Look,
        info: &Info,
        cutoff: u8,
        reader: &mut Reader,
        files: &mut Files,
    ) -> Result<()> {
        let (source, sampler) = (info.texture().source(), info.texture().sampler());
        let wraps = [sampler.wrap_s(), sampler.wrap_t()];
        let recipe = Recipe {
            image: source.index(),
            tint: look.color.truncate().to_array().map(srgb::encode),
            cutoff,
            mirrored: wraps.map(|wrap| wrap == WrappingMode::MirroredRepeat),
        };
        let made = match self.textures.get(&recipe) {
            Some(&known) => known,
            None => match load(&source, reader, files)? {
                Some(image) => {
                    let copies = recipe.mirrored.map(|twice| 1 + usize::from(twice));
                    let size = DVec2::new(image.width().into(), image.height().into());
                    let pixels = size.element_product() as usize * copies[0] * copies[1];
                    let room = reader.model.has_room(pixels);
                    room.map_err(|cause| Error::new(&reader.container.path, cause))?;
                    reader.model.textures.push(recipe.texture(image));
                    Some((reader.model.textures.len() - 1, size))
                }
                None => None,
            },
        };
        self.textures.insert(recipe, made);
        let Some((texture, size)) = made else {
            return Ok(());
        };
        (look.texture, look.size, look.uv_set) = (Some(texture), size, info.tex_coord());
        look.clamped = BVec2::from(wraps.map(|wrap| wrap == WrappingMode::ClampToEdge));
        if let Some(it) = info.texture_transform() {
            let wide = |pair: [f32; 2]| DVec2::from(pair.map(f64::from));
            let (scale, angle, shift) = (
                wide(it.scale()),
                -f64::from(it.rotation()),
                wide(it.offset()),
            );
            look.transform = DAffine2::from_scale_angle_translation(scale, angle, shift);
            look.uv_set = it.tex_coord().unwrap_or(look.uv_set);
        }
        Ok(())
    }
}

/// An image's pixels, or none, with a note, if its file is missing.
fn load(
    image: &gltf::Image,
    reader: &mut Reader,
    files: &mut Files,
) -> Result<Option<DynamicImage>> {
    let container = reader.container;
    let decode = |bytes: &[u8]| {
        let image_at = crate::Place::Named(format!("image {}", image.index()));
        Files::decode_image(&container.path, bytes).map_err(|error| error.at(image_at))
    };
    Ok(Some(match image.source() {
        Source::View { view, .. } => decode(container.view(&view).unwrap_or_default())?,
        Source::Uri { uri, .. } => match container.resource(uri)? {
            Resource::Bytes(bytes) => decode(&bytes)?,
            Resource::File(path) => match files.stored_image(&path) {
                Err(_) if !path.is_file() => {
                    let path = path.display();
                    reader.note(format!("there is no texture {path}; its faces are plain"));
                    return Ok(None);
                }
                image => image?,
            },
        },
    }))
}

impl Recipe {
    fn texture(&self, image: DynamicImage) -> Texture {
        let tinted: [[u8; 256]; 3] = self.tint.map(|tint| {
            std::array::from_fn(|it| srgb::encode(srgb::decode(it as u8) * srgb::decode(tint)))
        });
        let once = Texture::from_pixels(image, |pixel| {
            let channel = |at: usize| tinted[at][usize::from(pixel[at])];
            (pixel[3] >= self.cutoff)
                .then(|| Color::from_rgb8([channel(0), channel(1), channel(2)]))
        });
        if self.mirrored == [false; 2] {
            return once;
        }
        let (width, height) = (once.width(), once.height());
        let [across, down] = self.mirrored.map(|twice| 1 + u32::from(twice));
        Texture::from_fn(width * across, height * down, |x, y| {
            let fold = |at: i32, side: u32| at.min(2 * side as i32 - 1 - at);
            once.get(fold(x, width), fold(y, height))
        })
    }
}
