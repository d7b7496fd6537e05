//! HEIC, as phones save it. This takes `heic-rs` a step at a time, because its own `decode` ignores
//! the colour description inside the HEVC stream, and an iPhone's files have no other.

use heic_rs::context::Context;
use heic_rs::hevc::{self, Frame};
use heic_rs::props::ItemProps;
use heic_rs::{
    ChromaFormat, Error, MatrixCoefficients, Mirror, Nclx, PixelLayout, Range, Transform, color,
    grid, transform,
};
use kerascreen_formats::FormatError;
use kerascreen_formats::photo::{
    ColorProfile, MAX_PIXELS, Orientation, Stored, check_pixel_count, corrupt, over_black,
    rare_kind_of, read_profile, too_many_pixels,
};
use scuffle_h265::SpsNALUnit;

use crate::Result;

// Code points of ITU-T H.273.
const UNSPECIFIED: u16 = 2;
const BT_601: u16 = 6;
const BT_2020: u16 = 9;
const DISPLAY_P3: u16 = 12;
const HDR_TRANSFERS: [u16; 2] = [16, 18];

const FULL_CHROMA: &str = "a HEIC file with 4:2:2 or 4:4:4 colour";

pub fn decode(bytes: &[u8]) -> Result<Stored> {
    let file = Context::open(bytes).map_err(explain)?;
    let item = file.meta.primary;
    let whole = file.props(item).map_err(explain)?;
    check_pixel_count(file.coded_size(item, &whole).map_err(explain)?)?;
    let (frame, tile) = decode_item(&file, item).map_err(explain)?;
    let nclx = (whole
        .nclx
        .or(tile.nclx)
        .or_else(|| colours_in_stream(&tile)))
    .ok_or_else(|| rare_kind_of("HEIC"))?;
    if HDR_TRANSFERS.contains(&nclx.transfer) {
        return Err(FormatError::Unsupported(
            "a HEIC file in high dynamic range".into(),
        ));
    }
    let image = render(&file, &whole, frame, nclx).map_err(explain)?;
    Ok(Stored {
        size: (image.width, image.height),
        rgb: match image.layout {
            PixelLayout::Rgba8 => (image.data.as_chunks().0.iter())
                .flat_map(|&it| over_black(it))
                .collect(),
            _ => image.data,
        },
        // The container's turns are binding, and an EXIF orientation only repeats them.
        orientation: Orientation::NoTransforms,
        profile: match (file.icc(&whole).or(file.icc(&tile)), nclx.primaries) {
            (Some(icc), _) => read_profile(icc),
            (None, DISPLAY_P3) => Some(ColorProfile::new_display_p3()),
            (None, BT_2020) => Some(ColorProfile::new_bt2020()),
            _ => None,
        },
    })
}

/// Gives the item's planes, and the properties of its first tile.
fn decode_item<'a>(file: &Context<'a>, item: u32) -> heic_rs::Result<(Frame, ItemProps<'a>)> {
    let mut pixels = 0;
    let mut decode_tile = |tile: u32| {
        let config = file
            .props(tile)?
            .hvcc
            .ok_or(Error::Unsupported("not HEVC"))?;
        let sets = config.parameter_sets();
        let info = hevc::probe(&sets)?;
        // The library loses its place in these streams. Phones do not write them.
        if matches!(info.chroma, ChromaFormat::Yuv422 | ChromaFormat::Yuv444) {
            return Err(Error::Unsupported(FULL_CHROMA));
        }
        pixels += u64::from(info.width) * u64::from(info.height);
        // Tiles may reach past the picture's edges.
        let max_pixels = MAX_PIXELS + MAX_PIXELS / 4;
        if pixels > max_pixels {
            return Err(Error::PixelLimit { pixels, max_pixels });
        }
        hevc::decode_still(&sets, &config.split_nals(&file.item_data(tile)?)?)
    };
    let Some((layout, tiles)) = file.grid(item)? else {
        return Ok((decode_tile(item)?, file.props(item)?));
    };
    let frames: Vec<Frame> = (tiles.iter())
        .map(|&tile| trimmed(decode_tile(tile)?, &file.props(tile)?))
        .collect::<heic_rs::Result<_>>()?;
    Ok((
        grid::compose(&layout, &frames, MAX_PIXELS)?,
        file.props(tiles[0])?,
    ))
}

/// The library would lay a tile down with the padding that its own crop takes off.
fn trimmed(tile: Frame, own: &ItemProps) -> heic_rs::Result<Frame> {
    let kept = match own.transforms[..] {
        [] => return Ok(tile),
        [Transform::Crop(crop)] => Some(transform::crop_rect(tile.width, tile.height, crop)?),
        _ => None,
    };
    match kept {
        Some((0, 0, width, height)) => Ok(Frame {
            width,
            height,
            ..tile
        }),
        _ => Err(Error::Unsupported("tiles with turns of their own")),
    }
}

fn colours_in_stream(tile: &ItemProps) -> Option<Nclx> {
    let config = tile.hvcc.as_ref()?;
    let sequence = config.parameter_sets().into_iter().find_map(|set| {
        // The parser refuses the level of lossless pictures. It is the first byte with every bit set.
        let mut set = set.to_vec();
        if config.general_level_idc == u8::MAX {
            *set.iter_mut().find(|it| **it == u8::MAX)? -= 1;
        }
        SpsNALUnit::parse(&set[..]).ok()
    })?;
    let signal = (sequence.rbsp.vui_parameters.map(|it| it.video_signal_type)).unwrap_or_default();
    Some(Nclx {
        primaries: signal.colour_primaries.into(),
        transfer: signal.transfer_characteristics.into(),
        matrix: MatrixCoefficients::from_code(signal.matrix_coeffs.into()),
        matrix_code: signal.matrix_coeffs.into(),
        range: if signal.video_full_range_flag {
            Range::Full
        } else {
            Range::Limited
        },
    })
}

fn render(
    file: &Context,
    whole: &ItemProps,
    frame: Frame,
    mut nclx: Nclx,
) -> heic_rs::Result<heic_rs::Image> {
    match nclx.matrix {
        _ if nclx.matrix_code == UNSPECIFIED => nclx.matrix = MatrixCoefficients::from_code(BT_601),
        MatrixCoefficients::Other(_) => return Err(Error::Unsupported("colour matrix")),
        _ => {}
    }
    let alpha = (file
        .alpha_item(file.meta.primary)?
        .map(|it| decode_item(file, it)))
    .transpose()?;
    let layout = if alpha.is_some() {
        PixelLayout::Rgba8
    } else {
        PixelLayout::Rgb8
    };
    let image = color::convert(
        &frame,
        alpha.as_ref().map(|it| &it.0),
        nclx,
        layout,
        MAX_PIXELS,
        None,
    )?;
    // The library reads a mirror's axis the other way from libheif.
    let corrected = |&step: &Transform| match step {
        Transform::Mirror(Mirror::LeftRight) => Transform::Mirror(Mirror::TopBottom),
        Transform::Mirror(Mirror::TopBottom) => Transform::Mirror(Mirror::LeftRight),
        other => other,
    };
    transform::apply_all(
        image,
        &whole.transforms.iter().map(corrected).collect::<Vec<_>>(),
    )
}

fn explain(error: Error) -> FormatError {
    match error {
        Error::Unsupported(FULL_CHROMA) => FormatError::Unsupported(FULL_CHROMA.into()),
        Error::Unsupported(_) => rare_kind_of("HEIC"),
        Error::PixelLimit { .. } => too_many_pixels(),
        other => corrupt(other),
    }
}
