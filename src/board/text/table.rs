//! The parts of a Markdown or CSV table that hold no cells: its rule, and the names of its columns
//! and rows.

use super::line::{Line, is_dash, is_delimiter, is_padding};
use crate::error::Result;

/// The text between a Markdown row's outer bars, or the whole of any other line.
pub(super) fn inside_bars(text: &str) -> &str {
    let trimmed = text.trim();
    trimmed.strip_prefix('|').map_or(text, |rest| rest.strip_suffix('|').unwrap_or(rest))
}

fn parts_fields(sign: char) -> bool {
    is_delimiter(sign) || sign == '\t'
}

pub(super) fn fields(line: &Line) -> Vec<&str> {
    inside_bars(&line.text)
        .split(parts_fields)
        .map(|field| field.trim_matches(is_padding))
        .collect()
}

/// Whether `line` could be the rule under the first row of a Markdown table.
fn is_rule(line: &Line) -> bool {
    let is_stroke = |field: &&str| {
        let dashes = field.trim_matches(':');
        !dashes.is_empty() && dashes.chars().all(|sign| sign == '-')
    };
    let fields = fields(line);
    line.text.contains('|') && fields.len() > 1 && fields.iter().all(is_stroke)
}

/// Whether `names` are 0, 1, 2 and so on, or begin with 1 or with A.
fn count_up(names: &[&str]) -> bool {
    let from = |first: usize| (first..).zip(names).all(|(nth, name)| name.parse() == Ok(nth));
    let letters = ('a'..='z').map(String::from).chain(('a'..='z').map(|last| format!("a{last}")));
    let are_letters = letters.zip(names).all(|(letter, name)| letter.eq_ignore_ascii_case(name));
    names.len() > 1 && (from(0) || from(1) || are_letters)
}

fn without_first_field(line: &Line) -> Line {
    let rest = inside_bars(&line.text).split_once(parts_fields).map_or("", |(_, rest)| rest);
    Line { number: line.number, text: format!("|{rest}|") }
}

/// The rows of `table` alone, and the line that named its columns, if one did. Names in letters
/// look like a title, so they are the line `above` the table.
pub(super) fn without_labels<'a>(
    above: Option<&'a Line>,
    table: &'a [Line],
) -> Result<(Vec<Line>, Option<&'a Line>)> {
    let mut rows: Vec<&Line> = table.iter().collect();
    let rule = rows.iter().take(2).position(|line| is_rule(line));
    if let Some(at) = rule {
        let line = rows.remove(at);
        let could_be_cells = fields(line).iter().all(|field| field.len() == 1);
        if could_be_cells && rows.iter().any(|row| row.signs().any(is_dash)) {
            return Err(line
                .error("these dashes could be empty cells, or the rule of a Markdown table")
                .with_help("write a rule with --- in each column, and an empty cell as ."));
        }
    }
    let names_rows = |head: &Line, rows: &[&Line]| {
        let (names, firsts) = (fields(head), rows.iter().map(|row| fields(row)[0]));
        !count_up(&names) && count_up(&names[1..]) && count_up(&firsts.collect::<Vec<_>>())
    };
    let mut labels = above.filter(|head| names_rows(head, &rows));
    if let (None, Some((&head, rest))) = (labels, rows.split_first()) {
        // A corner cell beside an opened one is at most a 2, so a longer count cannot be a row.
        let is_count = fields(head).len() > 3 && count_up(&fields(head));
        if is_count && rule.is_none() {
            return Err(head
                .error("these numbers could be cells, or the names of the columns")
                .with_help("remove the names of the columns and rows"));
        }
        if is_count || (fields(head)[0].is_empty() && names_rows(head, rest)) {
            labels = Some(rows.remove(0));
        }
    }
    let rows = match labels {
        Some(head) if names_rows(head, &rows) => {
            rows.into_iter().map(without_first_field).collect()
        }
        _ => rows.into_iter().cloned().collect(),
    };
    Ok((rows, labels))
}
