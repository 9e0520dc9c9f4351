//! Cues propose where a grid may be. They may be wrong, since growing and ranking will judge.

mod repeats;
mod shapes;

pub(super) use repeats::proposals_at;
pub(super) use shapes::{like_shadows, like_shapes};

/// One cell of a possible grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proposal {
    /// What suggested it, for the log.
    pub cue: &'static str,
    pub centre: [f32; 2],
    pub pitch: [f32; 2],
    /// Whether `centre` is the middle of a tile. Otherwise edges must show where the cells begin.
    pub is_centred: bool,
}
