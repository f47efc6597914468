//! A chart as inline SVG.

mod axis;
mod drawing;
mod path;

pub(super) use drawing::Drawing;
