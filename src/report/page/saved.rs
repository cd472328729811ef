//! Reading back the page that a run saved.

use super::{
    article::{PAGE_DATA_FILE, Page},
    document::PAGE_FILE,
    format_1,
};
use crate::report::{attachments::Attachment, chart::Narrow};

/// An analysis's page, read back.
pub enum SavedPage {
    Data(Page),
    Format1(String),
}

impl SavedPage {
    /// `read` gives the bytes of a file in the analysis's folder, if there is one.
    pub fn read<E>(read: impl Fn(&str) -> Result<Option<Vec<u8>>, E>) -> Result<Option<Self>, E> {
        let text = |name: &str| Ok(read(name)?.map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n")));
        let Some(mut page) = text(PAGE_DATA_FILE)?.and_then(|data| serde_json::from_str::<Page>(&data).ok()) else {
            return Ok(text(PAGE_FILE)?.map(Self::Format1));
        };
        for chart in &mut page.charts {
            chart.svg = text(&format!("{}.svg", chart.name))?.unwrap_or_default();
            let svg = text(&format!("{}.svg", chart.narrow_name()))?;
            chart.narrow = chart.narrow.take().zip(svg).map(|(narrow, svg)| Narrow { svg, ..narrow });
        }
        Ok(Some(Self::Data(page)))
    }

    pub fn attachments(self) -> Vec<Attachment> {
        match self {
            Self::Data(page) => page.attachments,
            Self::Format1(page) => format_1::attachments(&page),
        }
    }
}
