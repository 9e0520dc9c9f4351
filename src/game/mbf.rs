//! `.mbf` files, in which players trade layouts: a byte each for the width and the height, two
//! for the count of mines, high byte first, and then an x and a y byte for each mine.

use std::io::Read;
use std::path::Path;

use super::Layout;
use crate::board::{Position, Setup, Size};
use crate::error::{Error, Result};
use crate::files::{Input, file_error};

const HEADER: usize = 4;
const LONGEST: usize = HEADER + 2 * u16::MAX as usize;

pub(crate) fn open_layout(path: &Path) -> Result<(Setup, Layout)> {
    let mut bytes = Vec::new();
    let mut file = Input::open(path)?.into_reader().take(LONGEST as u64 + 1);
    file.read_to_end(&mut bytes).map_err(file_error(path))?;
    parse(&bytes).map_err(|error| error.at(path.display()))
}

fn parse(bytes: &[u8]) -> Result<(Setup, Layout)> {
    let Some((&[width, height, high, low], rest)) = bytes.split_first_chunk::<HEADER>() else {
        return Err(Error::bad_input(format!("an .mbf file has at least {HEADER} bytes")));
    };
    let size = Size::new(width.into(), height.into())?;
    let count = usize::from(u16::from_be_bytes([high, low]));
    if rest.len() != 2 * count {
        let length = HEADER + 2 * count;
        let message = format!(
            "its header gives {count} mines, so it should be {length} bytes long, and is not"
        );
        return Err(Error::bad_input(message).with_help("an .mbf file is binary; is this one?"));
    }
    let (mut mines, mut is_mine) = (Vec::new(), vec![false; size.area()]);
    for (nth, &[column, row]) in rest.as_chunks().0.iter().enumerate() {
        let place = Position::new(column.into(), row.into());
        let mistake =
            |cause: String| Error::bad_input(cause).at(format!("byte {}", HEADER + 2 * nth));
        let cell = size
            .index(place)
            .ok_or_else(|| mistake(format!("the mine at {place} is outside the {size} board")))?;
        if std::mem::replace(&mut is_mine[cell], true) {
            return Err(mistake(format!("the mine at {place} is listed twice")));
        }
        mines.push(cell);
    }
    if count == size.area() {
        return Err(Error::bad_input(format!("{count} mines leave no safe cell on {size}")));
    }
    Ok((Setup { size, mines: count }, Layout::new(size, &mines)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn the_count_is_big_endian_and_x_comes_before_y() {
        let mines = (0..258u16).flat_map(|nth| [(nth % 100) as u8, (nth / 100) as u8]);
        let (setup, layout) =
            parse(&[100, 3, 1, 2].into_iter().chain(mines).collect::<Vec<_>>()).unwrap();
        assert_eq!(setup.to_string(), "100x3/258");
        assert_eq!(
            [layout.count(257), layout.count(258), layout.count(299)],
            [None, Some(4), Some(2)]
        );
    }

    #[test]
    fn mistakes_name_their_byte_and_cause() {
        let failure = |bytes: &[u8]| parse(bytes).unwrap_err().to_string();
        assert_eq!(
            failure(&[3, 2, 0, 2, 0, 0, 1, 2]),
            "byte 6: the mine at 1,2 is outside the 3x2 board"
        );
        assert_eq!(failure(&[3, 2, 0, 2, 1, 1, 1, 1]), "byte 6: the mine at 1,1 is listed twice");
        assert!(failure(&[3, 2, 0, 2, 1]).contains("should be 8 bytes"));
        assert!(failure(&[1, 1, 0, 1, 0, 0]).contains("no safe cell"));
        assert!(failure(&[0, 2, 0, 0]).contains("0x2"));
        assert!(failure(&[]).contains("at least 4"));
    }

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn any_bytes_give_an_error_or_a_layout_with_its_total(bytes in prop::collection::vec(0..4u8, 0..11)) {
            if let Ok((setup, layout)) = parse(&bytes) {
                let mines = (0..setup.size.area()).filter(|&cell| layout.count(cell).is_none());
                prop_assert_eq!(mines.count(), setup.mines);
            }
        }
    }
}
