//! Draws the assistant's window.

use super::layout::Layout;
use super::lettering::Pen;
use super::map::Map;
use super::state::Knowledge;
use crate::board::Cell;
use crate::frame::{Colour, Frame, Grid, Rect};
use crate::hints::{Hint, whole_percent};

pub(super) const GROUND: Colour = Colour(0x00EE_F0F4);
const PAPER: Colour = Colour(0x00FF_FFFF);
const INK: Colour = Colour(0x001D_2330);
const FAINT: Colour = Colour(0x0058_6172);
const RULE: Colour = Colour(0x00C2_C8D3);
const ACCENT: Colour = Colour(0x0000_5AC8);
const CITED: Colour = Colour(0x00C4_DCFA);
const ADVISED: Colour = Colour(0x00C8_1E9B);
/// In pixels, the smallest cell that is written on.
const LEAST_WRITTEN: i32 = 12;

/// What the legend explains.
#[derive(Clone, Copy)]
enum Sign {
    Hint(Hint),
    Subject,
    Advised,
}

const LEGEND: [(Sign, &str); 5] = [
    (Sign::Hint(Hint::Safe), "safe"),
    (Sign::Hint(Hint::Mine), "mine"),
    (Sign::Hint(Hint::WrongFlag), "wrong flag"),
    (Sign::Hint(Hint::Risk(0.25)), "% risk"),
    (Sign::Hint(Hint::BestGuess(0.08)), "best guess"),
];
const REVIEW_LEGEND: [(Sign, &str); 5] =
    [LEGEND[0], LEGEND[1], LEGEND[3], (Sign::Subject, "your click"), (Sign::Advised, "better")];

struct Panel<'a> {
    frame: Frame,
    layout: &'a Layout,
    /// Rings and crosses are slow to draw, and all alike.
    shapes: Vec<(Hint, Frame)>,
}

pub(super) fn draw(layout: &Layout, knowledge: &Knowledge) -> Frame {
    let mut panel =
        Panel { frame: Frame::filled(layout.whole, GROUND), layout, shapes: Vec::new() };
    for (pen, place, text) in [
        (panel.pen(19, true, INK), layout.headline, knowledge.headline()),
        (panel.pen(15, false, INK), layout.detail, knowledge.detail()),
        (panel.pen(13, false, FAINT), layout.footer, knowledge.footer()),
    ] {
        pen.paragraph(&mut panel.frame, place, &text);
    }
    if let Some(map) = &layout.map {
        match knowledge.map().filter(|shown| shown.board.size() == map.size()) {
            Some(shown) => panel.map(map, &shown),
            None => panel.frame.fill(map.bounds(), GROUND.mixed(RULE, 0.4)),
        }
        panel.axes(map);
        panel.legend(if knowledge.review().is_some() { REVIEW_LEGEND } else { LEGEND });
    }
    if let Some(review) = knowledge.review() {
        panel.note(None, &review.figures());
    } else if let Some(text) = knowledge.fewest_clicks() {
        panel.note(Some(Sign::Advised), &text);
    }
    panel.buttons(knowledge);
    panel.frame
}

impl Panel<'_> {
    fn pen(&self, size: i32, is_bold: bool, ink: Colour) -> Pen {
        Pen { size: self.layout.px(size) as f32, is_bold, ink }
    }

    fn write_on(&mut self, cell: Rect, text: &str, is_bold: bool, ink: Colour) {
        if cell.height >= LEAST_WRITTEN {
            let size = cell.height as f32 * if is_bold { 0.66 } else { 0.6 };
            Pen { size, is_bold, ink }.centre(&mut self.frame, cell, text);
        }
    }

    fn outline(&mut self, area: Rect, thickness: i32, colour: Colour) {
        let inside = self.frame.cropped(area.grown(-thickness));
        self.frame.fill(area, colour);
        self.frame.paste(&inside);
    }

    fn hint(&mut self, hint: Hint, cell: Rect) {
        if let Some(risk) = hint.risk() {
            hint.draw_shape(&mut self.frame, cell);
            return self.write_on(cell, &whole_percent(risk).to_string(), false, hint.colours().1);
        }
        let is_alike =
            |(drawn, shape): &&(Hint, Frame)| *drawn == hint && shape.area().width == cell.width;
        if let Some((_, shape)) = self.shapes.iter().find(is_alike) {
            return self.frame.paste_at(shape, cell.corner());
        }
        hint.draw_shape(&mut self.frame, cell);
        self.shapes.push((hint, self.frame.cropped(cell)));
    }

    /// Four corners around `area`, which a whole outline there leaves to be seen.
    fn corners(&mut self, area: Rect) {
        let (thickness, arm) = (self.layout.px(3), area.width / 3);
        for (is_right, is_low) in itertools::iproduct!([false, true], [false, true]) {
            for (width, height) in [(arm, thickness), (thickness, arm)] {
                let x = if is_right { area.right() - width } else { area.x };
                let y = if is_low { area.bottom() - height } else { area.y };
                self.frame.fill(Rect::new(x, y, width, height), ADVISED);
            }
        }
    }

    fn sign(&mut self, sign: Sign, icon: Rect) {
        self.frame.fill(icon, PAPER);
        match sign {
            Sign::Hint(hint) => self.hint(hint, icon),
            Sign::Subject => self.outline(icon, self.layout.px(2), INK),
            Sign::Advised => self.corners(icon),
        }
    }

    fn map(&mut self, map: &Grid, shown: &Map) {
        let &Map { board, cited, .. } = shown;
        let touches_number =
            |cell| board.size().neighbours(cell).any(|other| board.at(other).is_open());
        self.frame.fill(map.bounds(), PAPER);
        self.outline(map.bounds().grown(1), 1, RULE);
        for (index, &cell) in board.cells().iter().enumerate() {
            let place = map.cell(index);
            match (cell, shown.hints[index]) {
                // Cells that touch no number all have one risk, which should not drown the rest.
                (_, Some(hint @ Hint::Risk(risk))) if !touches_number(index) => {
                    let (ground, ink) = hint.colours();
                    hint.draw_shape(&mut self.frame, place);
                    self.write_on(
                        place,
                        &whole_percent(risk).to_string(),
                        false,
                        ink.mixed(ground, 0.62),
                    );
                }
                // A mine that has its flag asks for nothing more.
                (Cell::Flag, Some(Hint::Mine) | None) => {
                    self.hint(Hint::Mine, place);
                    for (x, y) in
                        itertools::iproduct!(place.x..place.right(), place.y..place.bottom())
                    {
                        self.frame.tint(x, y, PAPER, 0.65);
                    }
                }
                (_, Some(hint)) => self.hint(hint, place),
                (Cell::Mine | Cell::MineHit, _) => self.hint(Hint::Mine, place),
                (Cell::WrongFlag, _) => self.hint(Hint::WrongFlag, place),
                (Cell::Open(0), _) => {}
                (Cell::Open(number), _) => {
                    if cited.contains(&board.size().position(index)) {
                        self.frame.fill(place.grown(-1), CITED);
                    }
                    self.write_on(place, &number.to_string(), true, FAINT);
                }
                _ => self.frame.fill(place.grown(-1), RULE),
            }
        }
        let subject = shown.subject.and_then(|cell| board.size().index(cell));
        let thickness = self.layout.px(2);
        for cell in board.indices(|cell| cell == Cell::MineHit).chain(subject) {
            self.outline(map.cell(cell).grown(thickness + 1), thickness, INK);
        }
        if let Some(cell) = shown.advised.and_then(|cell| board.size().index(cell)) {
            self.corners(map.cell(cell).grown(thickness + 1));
        }
    }

    /// Explanations name cells by these numbers.
    fn axes(&mut self, map: &Grid) {
        let (pen, size, depth) = (self.pen(11, false, FAINT), map.size(), self.layout.px(15));
        let widest = pen.width(&(size.width.max(size.height) - 1).to_string()) + self.layout.px(3);
        let fits = |step: &usize| *step as i32 * map.cell(0).width >= widest;
        let step = [1, 2, 5, 10].into_iter().find(fits).unwrap_or(20);
        let gap = self.layout.px(3);
        for column in (0..size.width).step_by(step) {
            let cell = map.cell(column);
            let place = Rect { y: cell.y - depth - gap, height: depth, ..cell };
            pen.centre(&mut self.frame, place, &column.to_string());
        }
        for row in (0..size.height).step_by(step) {
            let (cell, text) = (map.cell(row * size.width), row.to_string());
            pen.write(
                &mut self.frame,
                Rect { x: cell.x - pen.width(&text) - 2 * gap, ..cell },
                &text,
            );
        }
    }

    fn legend(&mut self, entries: [(Sign, &str); 5]) {
        let (pen, row, gap) = (self.pen(13, false, FAINT), self.layout.legend, self.layout.px(4));
        let widths = entries.map(|(_, name)| row.height + gap + pen.width(name));
        let spare = row.width - widths.iter().sum::<i32>();
        let space = (spare / 4).min(self.layout.px(22));
        let mut x = row.x + (spare - 4 * space) / 2;
        for ((sign, name), width) in entries.into_iter().zip(widths) {
            let icon = Rect { x, width: row.height, ..row };
            self.sign(sign, icon);
            pen.write(&mut self.frame, Rect { x: icon.right() + gap, ..row }, name);
            x += width + space;
        }
    }

    /// One line in the middle, after its `sign` if it has one.
    fn note(&mut self, sign: Option<Sign>, text: &str) {
        let (pen, row) = (self.pen(15, true, INK), self.layout.note);
        let lead = sign.map_or(0, |_| row.height + self.layout.px(8));
        let x = row.x + (row.width - lead - pen.width(text)).max(0) / 2;
        if let Some(sign) = sign {
            self.sign(sign, Rect { x, width: row.height, ..row });
        }
        let place = Rect::between(x + lead, row.y + self.layout.px(1), row.right(), row.bottom());
        pen.paragraph(&mut self.frame, place, text);
    }

    fn buttons(&mut self, knowledge: &Knowledge) {
        for (nth, ((command, label, key), area)) in
            knowledge.buttons().into_iter().zip(self.layout.buttons).enumerate()
        {
            let (face, edge, ink) = match knowledge.is_enabled(command) {
                false => (GROUND, RULE, FAINT.mixed(GROUND, 0.45)),
                true if knowledge.pointed_button == Some(nth) => (CITED, ACCENT, INK),
                true => (PAPER, FAINT.mixed(RULE, 0.5), INK),
            };
            self.frame.fill(area, face);
            self.outline(area, self.layout.px(1), edge);
            let line = |top: i32| Rect {
                y: area.y + self.layout.px(top),
                height: self.layout.px(18),
                ..area
            };
            let (upper, lower) = (line(5), line(22));
            self.pen(15, false, ink).centre(&mut self.frame, upper, label);
            self.pen(12, true, ink.mixed(face, 0.35)).centre(&mut self.frame, lower, key);
        }
    }
}
