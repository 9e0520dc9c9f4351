//! What minesight asks of a PipeWire stream: plain pixels in memory, and the pointer's place.

use std::io::Cursor;

use pipewire::spa::param::ParamType;
use pipewire::spa::param::format::{FormatProperties, MediaSubtype, MediaType};
use pipewire::spa::param::video::{VideoFormat, VideoInfoRaw};
use pipewire::spa::pod::serialize::PodSerializer;
use pipewire::spa::pod::{ChoiceValue, Object, Pod, Property, Value};
use pipewire::spa::sys;
use pipewire::spa::utils::{Choice, ChoiceEnum, ChoiceFlags, Id, SpaTypes};
use wayland_client::protocol::wl_shm::Format;

use crate::capture::wayland_pixels::Layout;

/// PipeWire names a format by its bytes in order, and Wayland by a little-endian word.
const FORMATS: [(VideoFormat, Format); 4] = [
    (VideoFormat::BGRx, Format::Xrgb8888),
    (VideoFormat::BGRA, Format::Argb8888),
    (VideoFormat::RGBx, Format::Xbgr8888),
    (VideoFormat::RGBA, Format::Abgr8888),
];
/// The desktop sends the pointer's picture with its place, and each one wants its own room for
/// that. This holds a picture of 1,024 pixels a side.
const MOST_POINTER_BYTES: i32 = (1 << 22) + 1024;

fn serialised(kind: SpaTypes, id: ParamType, properties: Vec<Property>) -> Vec<u8> {
    let object = Value::Object(Object { type_: kind.as_raw(), id: id.as_raw(), properties });
    let written = PodSerializer::serialize(Cursor::new(Vec::new()), &object);
    written.expect("writing to memory does not fail").0.into_inner()
}

/// The formats that can be read. It names no modifier, so the pictures stay out of the GPU.
pub(super) fn readable_formats() -> Vec<u8> {
    let alternatives = FORMATS.map(|(format, _)| Id(format.as_raw())).to_vec();
    let formats = ChoiceEnum::Enum { default: alternatives[0], alternatives };
    let properties = [
        (FormatProperties::MediaType, Value::Id(Id(MediaType::Video.as_raw()))),
        (FormatProperties::MediaSubtype, Value::Id(Id(MediaSubtype::Raw.as_raw()))),
        (
            FormatProperties::VideoFormat,
            Value::Choice(ChoiceValue::Id(Choice(ChoiceFlags::empty(), formats))),
        ),
    ];
    let properties = properties.map(|(key, value)| Property::new(key.as_raw(), value));
    serialised(SpaTypes::ObjectParamFormat, ParamType::EnumFormat, properties.into())
}

/// The requests that follow the choice of a format: buffers in memory, with the pointer's place.
pub(super) fn buffer_requests() -> [Vec<u8>; 2] {
    let in_memory = Value::Int(1 << sys::SPA_DATA_MemFd | 1 << sys::SPA_DATA_MemPtr);
    let buffers = vec![Property::new(sys::SPA_PARAM_BUFFERS_dataType, in_memory)];
    let least = size_of::<sys::spa_meta_cursor>() as i32;
    let sizes = ChoiceEnum::Range { default: 1 << 16, min: least, max: MOST_POINTER_BYTES };
    let pointer = vec![
        Property::new(sys::SPA_PARAM_META_type, Value::Id(Id(sys::SPA_META_Cursor))),
        Property::new(
            sys::SPA_PARAM_META_size,
            Value::Choice(ChoiceValue::Int(Choice(ChoiceFlags::empty(), sizes))),
        ),
    ];
    [
        serialised(SpaTypes::ObjectParamBuffers, ParamType::Buffers, buffers),
        serialised(SpaTypes::ObjectParamMeta, ParamType::Meta, pointer),
    ]
}

/// The layout of pictures in the format that was `chosen`, if their rows have no padding.
pub(super) fn layout_of(chosen: &Pod) -> Option<Layout> {
    let mut video = VideoInfoRaw::new();
    video.parse(chosen).ok()?;
    let (_, format) = FORMATS.into_iter().find(|&(format, _)| format == video.format())?;
    let (width, height) = (video.size().width as i32, video.size().height as i32);
    Some(Layout { format, width, height, stride: width.checked_mul(4)? })
}
