//! Web pages for people: a bake's report, and the demo's gallery.

use askama::Template;

/// A bake's figures, its sheets, and its slow motion beside a cross-fade. All text is escaped, and files are named relative to the page.
#[derive(Template)]
#[template(path = "pages/report.html")]
pub struct Report<'a> {
    /// The effect's name.
    pub title: &'a str,
    /// An animation with a cross-fade on the left and motion vectors on the right.
    pub animation: &'a str,
    /// What the animation shows.
    pub caption: &'a str,
    /// Labels and their text.
    pub facts: &'a [(&'a str, String)],
    /// The sheets that a browser can show.
    pub sheets: &'a [&'a str],
}

impl Report<'_> {
    /// The page's HTML.
    pub fn html(&self) -> String {
        self.to_string()
    }
}

/// The demo's front page, which shows the files that the demo writes beside it.
#[derive(Template)]
#[template(path = "pages/gallery.html")]
pub struct Gallery<'a> {
    /// The flipbook's animation.
    pub smoke: &'a str,
    /// The extension of the other animations.
    pub animation: &'a str,
    /// Why there are no others, if so.
    pub missing: Option<&'a str>,
}

impl Gallery<'_> {
    /// The page's HTML.
    pub fn html(&self) -> String {
        self.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::Report;

    #[test]
    fn names_stay_text() {
        let name = "\"><script>alert('é')</script> #1?.png";
        let facts = [("Source", name.to_owned())];
        let html = Report { title: name, animation: name, caption: name, facts: &facts, sheets: &[name] }.html();
        assert!(!html.contains("<script") && !html.contains("alert('"), "{html}");
        assert!(html.contains("%231%3F.png\""), "a link must not end at # or ?");
    }
}
