//! The JSON that `read` prints.

use serde_json::Value;

pub(crate) fn grid_of(board: &Value) -> [i64; 4] {
    [0, 1, 2, 3].map(|index| board["grid"][index].as_i64().unwrap())
}
