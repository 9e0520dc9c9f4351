//! Edits to a profile's text that keep its comments and its order.

use toml_edit::{Array, DocumentMut, Item, Table, Value};

/// A list that would make a longer line gets a line for each item.
const LINE: usize = 90;

/// The table at `path`, made if it is not there. A checked profile has no other value there.
pub(super) fn table<'a>(document: &'a mut DocumentMut, path: &[&str]) -> &'a mut Table {
    path.iter().fold(document.as_table_mut(), |table, name| {
        let item = table.entry(name).or_insert_with(|| {
            let mut table = Table::new();
            table.set_implicit(true);
            Item::Table(table)
        });
        *item = Item::Table(std::mem::take(item).into_table().unwrap_or_default());
        item.as_table_mut().expect("it has just been made a table")
    })
}

/// Sets `key` unless it is set, with a comment above it unless that is empty.
pub(super) fn set_if_absent(table: &mut Table, key: &str, value: impl Into<Value>, comment: &str) {
    if table.contains_key(key) {
        return;
    }
    table.insert(key, Item::Value(value.into()));
    if let Some(mut key) = table.key_mut(key).filter(|_| !comment.is_empty()) {
        key.leaf_decor_mut().set_prefix(format!("# {comment}\n"));
    }
}

/// `items` as a list, with `per_line` on each line if they do not fit on one.
pub(super) fn list(items: &[String], per_line: usize) -> Array {
    let mut list = Array::from_iter(items);
    if list.to_string().len() > LINE {
        for (nth, item) in list.iter_mut().enumerate() {
            item.decor_mut().set_prefix(if nth % per_line == 0 { "\n    " } else { " " });
        }
        list.set_trailing("\n");
        list.set_trailing_comma(true);
    }
    list
}

/// Makes `key` hold `items`. A list that holds the first of them already is added to.
pub(super) fn set_items(table: &mut Table, key: &str, items: &[String], may_be_bare: bool) {
    let goes_on = |old: &&mut Array| {
        old.to_string().contains('\n')
            && old.len() <= items.len()
            && old.iter().zip(items).all(|(old, new)| old.as_str() == Some(new))
    };
    if let Some(old) = table.get_mut(key).and_then(Item::as_array_mut).filter(goes_on) {
        for item in &items[old.len()..] {
            old.push_formatted(Value::from(item).decorated("\n    ", ""));
        }
        return;
    }
    let mut value = match items {
        [only] if may_be_bare => only.into(),
        _ => Value::Array(list(items, 1)),
    };
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    table[key] = Item::Value(value);
}
