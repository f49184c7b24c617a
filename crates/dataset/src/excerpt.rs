//! Quoting IDs and cells in a message without flooding it.

/// The first few `items` in quotes, and how many more there are.
pub fn excerpt(items: impl IntoIterator<Item: AsRef<str>>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = Vec::from_iter(
        items.by_ref().take(most).map(|item| format!("{:?}", shorten(item.as_ref()))),
    );
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Cuts off what would flood a message: a DNA sequence as an ID, or a whole misread line.
pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
