//! SVG to PNG.

use std::sync::{LazyLock, OnceLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontData, FontKey, FontResolver, fontdb};

/// PNG pixels to one CSS pixel. Across a page of text, this gives about 240 dots an inch.
const ZOOM: f32 = 2.0;
/// A figure of very many panels is drawn smaller, to bound the memory that it takes.
const TALLEST: f32 = 16_000.0;

/// The picture as a PNG file.
pub fn png(svg: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let tree = parse(svg)?;
    let zoom = ZOOM.min(TALLEST / tree.size().height());
    let (width, height) = ((tree.size().width() * zoom) as u32, (tree.size().height() * zoom) as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or("it has no area")?;
    resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut pixmap.as_mut());

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    // The background is opaque, so resvg's premultiplied alpha needs no undoing.
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixmap.data())?;
    writer.finish()?;
    Ok(file)
}

pub fn parse(svg: &str) -> Result<usvg::Tree, usvg::Error> {
    let resolvers = usvg::Resolvers { font: &Fonts, ..usvg::Resolvers::default() };
    usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
}

/// The embedded font. The system's fonts are read only when it lacks a glyph.
struct Fonts;

const EMBEDDED: FontKey = FontKey(u64::MAX);

static SYSTEM: LazyLock<SystemFonts> = LazyLock::new(SystemFonts::load);

struct SystemFonts {
    database: fontdb::Database,
    /// Upright, regular, sans-serif and Simplified Chinese faces come first. A `FontKey` indexes this.
    preferred: Vec<fontdb::ID>,
    /// Each face's file, read at most once.
    data: Vec<OnceLock<Option<FontData>>>,
}

impl SystemFonts {
    fn load() -> Self {
        let mut database = fontdb::Database::new();
        database.load_system_fonts();
        let mut faces: Vec<&fontdb::FaceInfo> = database.faces().collect();
        faces.sort_by_key(|face| {
            let name = face.post_script_name.to_lowercase();
            let plain = (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), face.monospaced);
            (plain, !name.contains("sans"), !name.contains("sc-"), name)
        });
        let preferred: Vec<fontdb::ID> = faces.iter().map(|face| face.id).collect();
        Self { data: vec![OnceLock::new(); preferred.len()], database, preferred }
    }

    fn has(&self, id: fontdb::ID, c: char) -> bool {
        let glyph = |data: &[u8], index| ttf_parser::Face::parse(data, index).ok()?.glyph_index(c);
        self.database.with_face_data(id, glyph).flatten().is_some()
    }
}

impl FontResolver for Fonts {
    fn select_font(&self, _: &usvg::Font) -> Option<FontKey> {
        Some(EMBEDDED)
    }

    fn select_fallback(&self, c: char, _: &usvg::Font, used: &[FontKey]) -> Option<FontKey> {
        let mut faces = (0..).map(FontKey).zip(&SYSTEM.preferred);
        faces.find(|(key, id)| !used.contains(key) && SYSTEM.has(**id, c)).map(|(key, _)| key)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        if key == EMBEDDED {
            return Some(FontData::new(dejavu::sans::regular(), 0));
        }
        let index = key.0 as usize;
        let copy = |data: &[u8], face| FontData::new(data.to_vec(), face);
        SYSTEM.data[index]
            .get_or_init(|| SYSTEM.database.with_face_data(SYSTEM.preferred[index], copy))
            .clone()
    }
}
