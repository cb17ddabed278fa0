//! What one figure's reading rests on.

#[derive(Clone, Copy, Debug)]
pub struct Basis {
    /// The log odds by which each choice beat its nearest rival. Infinite where no model had to choose.
    pub period_margin: f32,
    pub unit_margin: f32,
    pub scale_margin: f32,
    /// The number of the rule, or of the kind of evidence, that decided.
    pub period_source: u8,
    pub scale_source: u8,
    pub repeats: Repeats,
}

impl Default for Basis {
    fn default() -> Self {
        let margin = f32::INFINITY;
        let (period_margin, unit_margin, scale_margin) = (margin, margin, margin);
        Self { period_margin, unit_margin, scale_margin, period_source: 0, scale_source: 0, repeats: Repeats::Nowhere }
    }
}

crate::names! {
    /// How other tables read the same printed figure, from the best sign to the worst.
    pub enum Repeats {
        Nowhere = "nowhere",
        Agree = "agree",
        OtherDate = "other_date",
        OtherLength = "other_length",
        OtherScale = "other_scale",
    }
}
