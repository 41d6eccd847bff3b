//! OBJ's material libraries: of each material, its colour or texture and whether it is lit.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3};

use super::statements::{numbers, statements};
use crate::files::Files;
use crate::{Result, srgb};

/// The largest library file.
const MAX_FILE_BYTES: u64 = 4 << 20;

#[derive(Clone)]
pub(super) struct Material {
    /// Red, green and blue from 0 to 1. A texture replaces it, as in Blender.
    pub color: DVec3,
    pub image: Option<PathBuf>,
    /// What to do to texture coordinates: a factor, then a shift.
    pub scale: DVec2,
    pub shift: DVec2,
    pub lit: bool,
    /// Whether it is less than a tenth opaque, and so left out.
    pub clear: bool,
}

impl Default for Material {
    fn default() -> Self {
        let (scale, shift) = (DVec2::ONE, DVec2::ZERO);
        Self {
            color: DVec3::splat(0.8),
            image: None,
            scale,
            shift,
            lit: true,
            clear: false,
        }
    }
}

/// The file that `from` names. Exporters often write a path of the author's machine, so the same
/// name is also looked for beside `from`.
pub(super) fn locate(from: &Path, name: &str) -> PathBuf {
    let name = name.trim_matches('"');
    let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let choices = [name, last, &format!("textures/{last}")].map(|it| Files::resolve(from, it));
    choices
        .iter()
        .find(|it| it.is_file())
        .unwrap_or(&choices[0])
        .clone()
}

pub(super) fn read(files: &mut Files, path: &Path) -> Result<HashMap<String, Material>> {
    Files::refuse_over(path, MAX_FILE_BYTES)?;
    let text = files.text(path)?;
    // The format does not say what `Kd` means. Blender writes linear light, and most others sRGB.
    let is_linear = text.content.trim_start().starts_with("# Blender");
    let shown = |color: DVec3| match is_linear {
        true => color.map(|light| f64::from(srgb::encode(light)) / 255.0),
        false => color,
    };
    let mut all: Vec<(String, Material)> = Vec::new();
    for (span, keyword, rest) in statements(&text.content) {
        let keyword = keyword.to_lowercase();
        if keyword == "newmtl" {
            all.push((rest.to_owned(), Material::default()));
        }
        let Some((_, material)) = all.last_mut() else {
            continue;
        };
        match (&*keyword, numbers(rest).as_deref()) {
            ("kd", Some(&[r, g, b, ..])) => material.color = shown(DVec3::new(r, g, b)),
            ("kd", Some(&[grey])) => material.color = shown(DVec3::splat(grey)),
            ("kd", _) => {
                return Err(text.error(span, "`Kd` needs red, green and blue, from 0 to 1"));
            }
            ("d", Some(&[opacity])) => material.clear = opacity < 0.1,
            ("illum", Some(&[model])) => material.lit = model != 0.0,
            ("map_kd", _) => material.image = Some(locate(path, material.read_options(rest))),
            _ => {}
        }
    }
    Ok(all.into_iter().collect())
}

impl Material {
    /// Takes the options off the front of a `map_Kd`, and returns the file's name.
    fn read_options<'a>(&mut self, mut rest: &'a str) -> &'a str {
        let split = |text: &'a str| {
            text.split_once(char::is_whitespace)
                .map(|(a, b)| (a, b.trim_start()))
        };
        while let Some((option, after)) = split(rest).filter(|it| it.0.starts_with('-')) {
            let mut values = Vec::new();
            rest = after;
            // Every option has one value, and some have more numbers.
            while let Some((value, after)) = split(rest) {
                let number = value.parse::<f64>().ok().filter(|it| it.abs() < 1e6);
                if number.is_none() && !values.is_empty() || values.len() == 3 {
                    break;
                }
                values.push(number.unwrap_or_default());
                rest = after;
            }
            let pair =
                |default| DVec2::from([0, 1].map(|i| values.get(i).copied().unwrap_or(default)));
            match option {
                "-s" => self.scale = pair(1.0),
                "-o" => self.shift = pair(0.0),
                _ => {}
            }
        }
        rest
    }
}
