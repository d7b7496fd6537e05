//! Turns files into pictures, frames and tables, and knows no medicine. Nothing here does I/O.

mod colour;
mod error;
mod kind;
pub mod photo;
mod picture;
pub mod table;
mod unrounded;
pub mod video;

pub use error::FormatError;
pub use kind::{CASE_MAGIC, Kind, PACK_MAGIC, is_litter, kind_of};
pub use photo::{check_photo_size, decode_photo};
pub use picture::{Picture, Rect};
